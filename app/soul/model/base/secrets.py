"""Find and mask credentials in text. Placeholders and code that only names a secret are left."""

import re
import string
from collections.abc import Iterator
from typing import Literal, NamedTuple

MASK = "[redacted]"
# Raise it when masking learns to find more: all that is stored is then masked again.
MASKING_VERSION = 1

Kind = Literal["private-key", "api-key", "token", "password"]


class Secret(NamedTuple):
    start: int
    end: int
    kind: Kind


_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:(?:\s|\\[rn])++[\w-]+: [^\n\\]*+)*+"  # headers, such as Proc-Type
    r"(?:(?:\s|\\[rn])*+[A-Za-z0-9+/=]{16,}+)++"
    r"(?:(?:\s|\\[rn]|[A-Za-z0-9+/=]){0,60}?-----END [A-Z ]{0,40}-----)?"
)
_KNOWN_SHAPE = re.compile(
    r"""(?:(?<![\w-])|(?<=\\n))(?:
        sk-[\w-]{20,} | [sr]k_(?:live|test)_\w{16,} | whsec_\w{24,}
      | gh[pousr]_\w{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
      | xox[abeprs]-[\w-]{16,} | xapp-[\w-]{20,} | (?:AKIA|ASIA)[A-Z0-9]{16}\b
      | AIza[\w-]{30,} | GOCSPX-[\w-]{20,} | ya29\.[\w.-]{30,} | LTAI\w{14,}
      | (?:npm|hf|gsk|r8|sbp|shpat|dop_v1|lin_api|ntn|sb_secret)_[A-Za-z0-9]{30,}
      | (?:pypi|xai|pplx|tvly|nvapi)-[\w-]{30,} | AGE-SECRET-KEY-\w{40,}
      | SG\.[\w-]{20,}\.[\w-]{20,} | (?:bot)?\d{8,10}:AA[\w-]{30,}
      | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}
    )""",
    re.VERBOSE | re.ASCII,
)
_HYPHENATED_NAME = re.compile(r"sk-(?:[a-z]{1,14}-)+[a-z]{1,14}")
_WEBHOOK = re.compile(
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})", re.ASCII
)
_AUTHORIZATION = re.compile(
    r"(?:[Bb]earer|(?i:authorization)[\"']?: *[\"']?(?:Basic|[Tt]oken)) +([\w.~+/=-]{12,})",
    re.ASCII,
)
_URL_PASSWORD = re.compile(r"://([^\s:/@\"'<>]{0,100}):([^\s/\"'<>]{1,200})@[\w\[]")
_CURL_PASSWORD = re.compile(r"curl .{0,300}?(?:-u|--user) +[\"']?([^\s:]{1,100}):([^\s\"']+)")
_MYSQL_PASSWORD = re.compile(r"(mysql\w{0,10}) (?:.{0,200}? )?-p[\"']?(?!\d+:\d)([^\s\"']{4,200})")
_ASSIGNMENT = re.compile(
    r"""(?P<name>pass(?:word|wd|phrase)|_pass|_pwd|密码|パスワード|密钥|秘钥|令牌
          |secret|token|credentials?|(?:api|access|secret|private|account|signing|encryption
          |master|auth|app|license)[ _-]?key(?:_base)?|(?<!public)(?-i:_KEY))
        (?P<sign>\\?["'`*]{0,2}[ \t]{0,20}(?::=|=>|[:=：是为は]|\ is\ )\*{0,2}[ \t]{0,20}|\ )
        (?:\\?(?P<quote>["'`])(?P<quoted>[^"'`\\\n]{1,2000})\\?(?P=quote)
          |(?P<bare>(?:(?!["'`,;\\]|&\w+=|&&)[!-~]){1,2000}))""",
    re.VERBOSE | re.IGNORECASE,
)
# Every name has one of these, at most so many characters from its start.
_NAME_PARTS = {"key": 11, "pass": 1, "pwd": 1, "钥": 1} | dict.fromkeys(
    ("secret", "token", "credential", "密码", "令牌", "パス"), 0
)
_LONG_VALUE = 200
_PASSWORD_NAMES = ("pass", "_p", "密码", "パス")
_PLACEHOLDER = re.compile(
    r"^[<{\[(=]|^[$%][a-z_]+\d?%?$|\$[{(]|^%\(|\.\.\.|…|\*{3}|^https?:|^(?-i:[~.]{0,2}/[a-z_./-]+$)"
    r"|^~/|^(?:my|test|fake|some)?[_-]?"
    r"(?:pass(?:word|wd)?|pwd?|secret|token|(?:api.?)?key|user(?:name)?|postgres|root|admin|test"
    r"|string|none|null|true|false|required|optional)$|^\$(?-i:[A-Z][A-Z\d_]+$)",
    re.IGNORECASE,
)
_SAMPLE = re.compile(
    r"xxxx|your|example|placeholder|change.?(?:me|this)|redacted|dummy|[_-]here$", re.IGNORECASE
)
_CODE = re.compile(r"[A-Za-z_][\w.]*[(\[<]|[A-Za-z_]\w*(?:[?!]?\.[A-Za-z_]\w{0,24})+[!?)]*$")
_VARIABLE = re.compile(r"[A-Z]+\d?(?:_[A-Z]+\d?)+")
_WORDS = re.compile(r"(?:[a-z]+\d{0,3}[_-])+[a-z]*\d{0,3}|(?:[A-Z][a-z]{2,}+\d?){2,}")

_WORD_BYTES = (string.ascii_letters + string.digits + "_-").encode()
_WORDS_AS_W = bytes(ord("w") if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_LONG_WORD = b"w" * 18


def find_secrets(text: str) -> list[Secret]:
    """In order, without overlaps. The span is the value alone, not the name it is assigned to."""
    return [
        secret
        for secret in _merged(text)
        if secret.kind == "private-key" or not _SAMPLE.search(text, secret.start, secret.end)
    ]


def mask_secrets(text: str) -> str:
    """Also masks what calls itself a sample, as a miss costs more here. It can be repeated."""
    pieces, position = [], 0
    for secret in _merged(text):
        pieces += [text[position : secret.start], MASK]
        position = secret.end
    return "".join([*pieces, text[position:]])


def _merged(text: str) -> list[Secret]:
    found: list[Secret] = []
    for secret in sorted(_candidates(text)):
        if found and secret.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(found[-1].end, secret.end))
        else:
            found.append(secret)
    return found


def _candidates(text: str) -> Iterator[Secret]:
    """Every log passes through here, so each pattern sits behind a much cheaper test."""
    if "PRIVATE KEY" in text:
        yield from (Secret(*key.span(), "private-key") for key in _PRIVATE_KEY.finditer(text))
    if _LONG_WORD in text.encode("ascii", "replace").translate(_WORDS_AS_W):
        yield from _known_shapes(text)
    if "earer " in text or "uthorization" in text:
        for header in _AUTHORIZATION.finditer(text):
            if _is_random(header[1]):
                yield Secret(*header.span(1), "token")
    for cue, pattern in (
        ("@", _URL_PASSWORD),
        ("curl ", _CURL_PASSWORD),
        ("mysql", _MYSQL_PASSWORD),
    ):
        for login in pattern.finditer(text) if cue in text else ():
            if login[1] != login[2] and not _PLACEHOLDER.search(login[2]):
                yield Secret(*login.span(2), "password")
    yield from _assignments(text)


def _known_shapes(text: str) -> Iterator[Secret]:
    for match in _KNOWN_SHAPE.finditer(text):
        if not _HYPHENATED_NAME.fullmatch(match[0]):
            yield Secret(*match.span(), "token" if match[0].startswith("eyJ") else "api-key")
    for match in _WEBHOOK.finditer(text):
        if _is_random(match[1]):
            yield Secret(*match.span(1), "token")


def _assignments(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    if len(lowered) != len(text):
        lowered = text.replace("İ", "I").lower()  # the one letter that grows
    for part in _NAME_PARTS:
        at = lowered.find(part)
        while at >= 0:
            match = _assignment_around(text, at, part)
            if match and (secret := _judge(match)):
                yield secret
            # A short value may hold an assignment of its own; searching long ones is quadratic.
            resume = match.end() if match and len(match[0]) > _LONG_VALUE else at + 1
            at = lowered.find(part, resume)


def _assignment_around(text: str, at: int, part: str) -> re.Match[str] | None:
    """A name such as `encryption_key` starts a little before the part of it that was found."""
    for start in range(max(0, at - _NAME_PARTS[part]), at + 1):
        match = _ASSIGNMENT.match(text, start)
        if match and match.end("name") > at:
            return match
    return None


def _judge(match: re.Match[str]) -> Secret | None:
    group = "quoted" if match["quoted"] else "bare"
    value = match["quoted"] or match["bare"].rstrip(".:)}]>")
    name, sign = match["name"], match["sign"]
    in_environment = sign == "=" and name.isupper() and name != "_KEY"  # as in a .env file
    is_code = group == "bare" and _CODE.match(value) and ("(" in value or not in_environment)
    if is_code or _PLACEHOLDER.search(value) or _VARIABLE.fullmatch(value):
        return None
    span = match.start(group), match.start(group) + len(value)
    if name.lower().startswith(_PASSWORD_NAMES):
        return Secret(*span, "password") if _is_password(value, match) else None
    # Prose must show more than an assignment, and so must a name that might be a cache's key.
    shortest = 8 if name != "_KEY" and ("=" in sign or ":" in sign) else 16
    if len(value) >= shortest and (in_environment or _is_random(value)):
        return Secret(*span, "token" if name.lower() in ("token", "令牌") else "api-key")
    return None


def _is_password(value: str, match: re.Match[str]) -> bool:
    """Any word can be a password, but in prose what follows is just the rest of the sentence."""
    sign = match["sign"]
    if match["quoted"]:
        is_literal = "=" in sign or (sign[0] in "\\\"'" and " " not in value)
    else:
        in_call = match["bare"].endswith(")") or match.string.startswith(",", match.end())
        is_literal = sign == "=" and not in_call
    if is_literal:
        return len(value) >= 4
    marks = r"\d.*[A-Za-z]|[A-Za-z].*\d" if sign == " " else r"\d|\w[!@#$%^&*+]\w"
    return len(value) >= 6 and " " not in value and re.search(marks, value[:100]) is not None


def _is_random(value: str) -> bool:
    if " " in value or not value.isascii() or _PLACEHOLDER.search(value):
        return False
    if _WORDS.fullmatch(value) or _VARIABLE.fullmatch(value):
        return False
    letters, digits = sum(map(str.isalpha, value)), sum(map(str.isdigit, value))
    capitals = sum(map(str.isupper, value))
    return bool(letters and digits) or (letters >= 20 and 0.3 < capitals / letters < 0.8)
