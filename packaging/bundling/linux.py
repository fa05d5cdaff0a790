"""The portable archive and the Debian package."""

import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from bundling.icons import LINUX_SIZES, render_for_linux
from bundling.layout import (
    BUILD,
    DIST,
    FROZEN,
    ICON_SOURCE,
    ICONS,
    NAME,
    PACKAGING,
    VERSION,
    size_of,
)
from bundling.notices import NOTICES
from soul.model.base.locations import resource

SOURCES = PACKAGING / "linux"
METAINFO = "app.soul_memory.Soul.metainfo.xml"
PROGRAMS = ("soul", "soul-app", "session-state")
TOOLS = ("appstreamcli", "desktop-file-validate", "dpkg-deb", "dpkg-shlibdeps", "objdump", "strip")
# Qt does without this plugin where GTK is not installed.
OPTIONAL_LIBRARY = "libqgtk3.so"


def require_tools() -> None:
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(
            f"The build needs {', '.join(missing)}. On Debian or Ubuntu:\n"
            f"  xargs sudo apt-get install --yes < {SOURCES / 'build-packages.txt'}"
        )


def portable_archive() -> Path:
    archive = DIST / f"{NAME}-{VERSION}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(FROZEN / "soul", NAME, filter=_unowned)
        tar.add(BUILD / NOTICES, f"{NAME}/{NOTICES}", filter=_unowned)
    return archive


def debian_package() -> Path:
    work = BUILD / "deb"
    stage = work / "debian" / NAME  # where dpkg-shlibdeps expects a package's own libraries
    shutil.rmtree(work, ignore_errors=True)
    programs = stage / "usr" / "lib" / NAME
    shutil.copytree(FROZEN / "soul", programs, symlinks=True)
    for name in PROGRAMS:
        _made(stage / "usr" / "bin" / name).symlink_to(f"../lib/{NAME}/{name}")
    _add_desktop_files(stage / "usr" / "share")
    control = _made(stage / "DEBIAN" / "control")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    fields = (
        (SOURCES / "control")
        .read_text(encoding="utf-8")
        .format(
            version=VERSION,
            architecture=architecture,
            size=size_of(stage) // 1024,
            depends=_depends(work, programs),
        )
    )
    control.write_text(fields, encoding="utf-8")
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", stage], check=True)
    package = DIST / f"{NAME}_{VERSION}_{architecture}.deb"
    options = ["--root-owner-group", "-Zzstd", "-z9"]
    subprocess.run(["dpkg-deb", *options, "--build", stage, package], check=True)
    return package


def _add_desktop_files(share: Path) -> None:
    entry, metainfo = share / "applications" / f"{NAME}.desktop", share / "metainfo" / METAINFO
    theme = share / "icons" / "hicolor"
    render_for_linux()
    copies = {
        entry: resource(f"templates/{entry.name}"),
        metainfo: SOURCES / METAINFO,
        share / "doc" / NAME / "copyright": BUILD / NOTICES,
        theme / "scalable" / "apps" / f"{NAME}.svg": ICON_SOURCE,
        **{theme / f"{n}x{n}" / "apps" / f"{NAME}.png": ICONS / f"{n}.png" for n in LINUX_SIZES},
    }
    for target, source in copies.items():
        shutil.copyfile(source, _made(target))
    subprocess.run(["desktop-file-validate", entry], check=True)
    subprocess.run(["appstreamcli", "validate", "--no-net", metainfo], check=True)


def _depends(work: Path, programs: Path) -> str:
    """The packages of every library that the bundle links to and does not bring."""
    (work / "debian" / "control").write_text(f"Source: {NAME}\n", encoding="utf-8")
    libraries = [
        path
        for path in programs.rglob("*.so*")
        if not path.is_symlink() and path.name != OPTIONAL_LIBRARY
    ]
    command: list[str | Path] = ["dpkg-shlibdeps", "-O", "--warnings=0", f"-l{programs}/_internal"]
    output = subprocess.check_output([*command, programs / "soul", *libraries], cwd=work, text=True)
    return output.strip().removeprefix("shlibs:Depends=")


def _made(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _unowned(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
