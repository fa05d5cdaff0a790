"""Chinese, typed through real input methods while another program changes the file."""

import shutil
from pathlib import Path

import pytest

from soul.gui.main import variables_for_fcitx
from tests.support.screen import TOOLS, Screen, needs, wait_until

FCITX_PROFILE = """
[Groups/0]
Name=Default
Default Layout=us
DefaultIM=pinyin
[Groups/0/Items/0]
Name=pinyin
[GroupOrder]
0=Default
"""
IBUS = ("dbus-daemon", "ibus-daemon", "/usr/libexec/ibus-engine-libpinyin")
FCITX = ("dbus-daemon", "fcitx5", "scel2org5")  # the last comes with Fcitx's Chinese engines


def start_with_ibus(screen):
    screen.start("ibus-daemon", "--panel=disable", "--emoji-extension=disable")
    wait_until(lambda: "libpinyin" in screen.run("ibus", "list-engine", check=False))
    screen.run("ibus", "engine", "libpinyin", check=False)  # it may fail later, over the key map
    screen.start_soul(QT_IM_MODULE="ibus")


def start_with_fcitx(screen):
    profile = Path(screen.environment["HOME"], ".config", "fcitx5", "profile")
    profile.parent.mkdir()
    profile.write_text(FCITX_PROFILE)
    screen.start("fcitx5")
    wait_until(lambda: screen.run("fcitx5-remote", check=False))
    screen.start_soul(QT_IM_MODULE="fcitx", PATH="")  # as if IBus were not installed


@pytest.mark.parametrize(
    "start",
    [
        pytest.param(start_with_ibus, marks=needs(*TOOLS, *IBUS)),
        pytest.param(start_with_fcitx, marks=needs(*TOOLS, *FCITX)),
    ],
)
def test_letters_decide_cards_and_a_half_typed_word_survives_an_edit(soul, home, say, start):
    say("Always answer in English.")
    shutil.rmtree(home / ".claude")  # or Soul would start with its welcome
    file = soul.memory.about_you_file
    file.parent.mkdir(parents=True)
    file.write_text("one\n")
    with Screen(home) as screen:
        screen.start_bus()
        start(screen)
        wait_until(lambda: screen.has_focus("Soul"))
        screen.xdotool("key", "ctrl+3")
        wait_until(lambda: screen.xdotool("key", "d") or not soul.inbox.pending())
        screen.xdotool("key", "ctrl+1", "type", "nihao ")
        wait_until(lambda: file.read_text() == "你好one\n")
        screen.xdotool("type", "zhong")
        file.write_text("above\n你好one\nbelow\n")
        wait_until(lambda: "above" in soul.storage.recall_memory(file))  # Soul has noticed
        screen.xdotool("type", "wen ")
        wait_until(lambda: "中文" in file.read_text())
        assert file.read_text() == "above\n你好中文one\nbelow\n"


@pytest.mark.parametrize(
    ("environment", "modules"),
    [
        ({"QT_IM_MODULES": "wayland;fcitx", "QT_IM_MODULE": "xim"}, "wayland;fcitx;ibus"),
        ({"QT_IM_MODULE": "ibus", "XMODIFIERS": "@im=fcitx"}, None),
        ({"XMODIFIERS": "@im=ibus"}, None),
    ],
)
def test_the_persons_own_choice_comes_first(environment, modules):
    assert variables_for_fcitx(environment).get("QT_IM_MODULES") == modules
