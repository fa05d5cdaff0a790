"""Scores masking on invented shapes. Run with -s to see the figures.

In a shape, §h32 stands for 32 random characters of the alphabet h, and ⏎ for a line break.
A line that starts with ! is a harmless look-alike.
"""

import random
import re
import string
import uuid
from pathlib import Path

import pytest

from soul.model.base.secrets import find_secrets, mask_secrets

SHAPES = Path(__file__).with_name("secret_shapes")
FILLINGS = 20
TELLING = 6  # so many characters of a secret in a row count as a leak
BASE_62 = string.ascii_letters + string.digits
ALPHABETS = {
    "a": BASE_62,
    "b": BASE_62 + "+/",
    "B": string.ascii_uppercase + "234567",
    "h": "0123456789abcdef",
    "H": "0123456789ABCDEF",
    "l": string.ascii_lowercase + string.digits,
    "n": string.digits,
}


def invented(chance, kind, length):
    if kind == "w":
        return chance.choice(["sunflower", "bluewhale", "Marmalade", "letmeinnow"])
    if kind == "u":
        return str(uuid.UUID(int=chance.getrandbits(128)))
    if kind == "p":  # a password with a digit and a sign
        characters = chance.choices(BASE_62, k=length - 3)
        characters += map(chance.choice, (string.digits, "!#%*^", string.ascii_letters))
        chance.shuffle(characters)
        return chance.choice(string.ascii_letters) + "".join(characters)
    return "".join(chance.choices(ALPHABETS[kind], k=length))


def filled(shape):
    """Texts of this shape, each with its value."""
    template = shape.removeprefix("!").replace("⏎", "\n").replace("ESC", "\x1b")
    for seed in range(FILLINGS):
        chance, text, value = random.Random(f"{seed}{shape}"), template, ""
        while blank := re.search(r"§(\w)(\d*)", text):
            value = invented(chance, blank[1], int(blank[2] or 0))
            text = text.replace(blank[0], value, 1)
        yield text, value


def leaks(text, secret):
    masked = mask_secrets(text)
    return any(secret[at : at + TELLING] in masked for at in range(len(secret) - TELLING + 1))


@pytest.mark.parametrize("name", ["development", "set_aside", "awkward"])
def test_nine_secrets_in_ten_are_masked_and_no_look_alike(name):
    shapes = (SHAPES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    secrets = [case for shape in shapes if shape[0] != "!" for case in filled(shape)]
    harmless = [text for shape in shapes if shape[0] == "!" for text, _ in filled(shape)]
    masked = sum(not leaks(*case) for case in secrets) / len(secrets)
    alarms = sum(bool(find_secrets(text)) for text, _ in secrets) / len(secrets)
    print(f"{name}: {masked:.1%} masked, {alarms:.1%} raise an alarm")
    assert masked >= 0.9
    assert [text for text in harmless if mask_secrets(text) != text] == []
