# One folder with three programs: soul-app (windowed), soul and session-state (console).
import os
import sys
import time
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
from bundling import contents, notices
from bundling.layout import ICON_SOURCE, PACKAGING, VERSION
from soul.model.base.macos import USAGE_DESCRIPTIONS
from soul.model.storage.app_menu import BUNDLE_ID

analysis = Analysis(
    [str(PACKAGING / "launcher.py")],
    pathex=[str(PACKAGING)],
    # Commands, agents and schemas are imported by name, where the analysis cannot see them.
    hiddenimports=[*collect_submodules("soul"), "soul_resources", "PySide6.QtSvg"],
    datas=collect_data_files("soul_resources"),
    excludes=contents.EXCLUDED_MODULES,
)
binaries, datas = contents.trimmed(analysis.binaries, analysis.datas)
datas += notices.collect(binaries, analysis.pure)
scripts = [script for script in analysis.scripts if script[0] not in contents.SKIPPED_HOOKS]

archive = PYZ(analysis.pure)
ending = {"darwin": ".icns", "win32": ".ico"}.get(sys.platform)
icon = ending and str(ICON_SOURCE.with_suffix(ending))
# On Windows each build has a folder of its own, so that an upgrade changes nothing that is in use.
internal = f"_internal-{int(time.time())}" if sys.platform == "win32" else "_internal"
is_console = {"soul-app": False, "soul": True, "session-state": True}
if sys.platform == "linux":  # where the three would be the same bytes
    is_console = {"soul": True}
programs = [
    EXE(
        archive,
        scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon,
        upx=False,
        contents_directory=internal,
        codesign_identity=os.environ.get("MACOS_SIGNING_IDENTITY") or None,
    )
    for name, console in is_console.items()
]
folder = COLLECT(*programs, binaries, datas, name="soul", upx=False)

if sys.platform == "linux":
    for name in ("soul-app", "session-state"):
        Path(folder.name, name).symlink_to("soul")
elif sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Soul.app",
        icon=icon,
        bundle_identifier=BUNDLE_ID,
        version=VERSION,
        info_plist={
            # Without these two, the console programs would make it an app with no Dock icon.
            "CFBundleExecutable": "soul-app",
            "LSBackgroundOnly": False,
            "CFBundleLocalizations": ["en", "zh-Hans", "ja"],
            "LSApplicationCategoryType": "public.app-category.developer-tools",
            "NSHighResolutionCapable": True,
            "LSMinimumSystemVersion": "14.0",
            **USAGE_DESCRIPTIONS,
        },
    )
