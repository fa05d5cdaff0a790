"""Random values after a label in a language that Soul cannot read, such as `รหัสผ่าน: …`."""

from collections.abc import Iterator
from unicodedata import category

from soul.model.base.secrets.evidence import Sighting, verbose
from soul.model.base.secrets.values import is_noise, is_password_like

LONGEST_LABEL = 40
# A value that stands alone. With a slash, dot, dash or bracket it would be a path, an id or code.
_VALUE = verbose(
    r"""[:：=]\*{0,2}[ \t]{0,4}["'`「“]?([A-Za-z\d!@\#$%^&*+?]{10,64}+)
      (?![-_/\\(\[=]|[.:][A-Za-z\d]|[A-Za-z\d])"""
)
# The last word has a character beyond ASCII, and ends in no abbreviation such as ID or URL.
_LABEL = verbose(r"""([^\x00-\x7f])[a-z]{0,12}[*"'` ]{0,3}\Z""")


def find(text: str) -> Iterator[Sighting]:
    """They raise no alarm, since the label may as well mean "order number"."""
    for match in _VALUE.finditer(text):
        label = _LABEL.search(text, max(0, match.start() - LONGEST_LABEL), match.start())
        value = match[1].rstrip("*")
        if label and _is_written(label[1]) and is_password_like(value) and is_noise(value):
            yield Sighting(match.start(1), match.start(1) + len(value), "password", is_sure=False)


def _is_written(character: str) -> bool:
    """A letter, or a mark that belongs to one, as against an emoji or a quote."""
    return category(character)[0] in "LM"
