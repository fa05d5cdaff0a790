"""Passwords that are known by their place: in an address, a command, or after a user's name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from soul.model.base.secrets import values
from soul.model.base.secrets.evidence import Sighting, occurrences, verbose

LONGEST_COMMAND = 300

_ARGUMENT = r"""(?P<quote>["'])?(?P<value>(?(quote)[^"'\n]{1,200}+|[^\s"'`]{1,200}+))"""

# The programs in which a short flag gives the password.
_MYSQL = {"mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump"}
_MONGO = {"mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport"}
_JOINED_TO_P = _MYSQL | {"7z", "7za", "rar", "unrar", "sshpass"}
_PROGRAMS = {
    "p": _MONGO | {"login", "sshpass", "cypher-shell", "security"},
    "P": {"sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub"},
    "a": {"redis-cli", "valkey-cli"},
    "w": {"ldapsearch", "ldapadd", "ldapmodify", "ldapwhoami", "add-generic-password"},
    "k": {"openssl"},
    "N": {"ssh-keygen"},
    "b": {"secret"},
}
_USER_FLAGS = {"-u", "-U", "--user", "--username"}
_FLAG = verbose(
    rf"""\ -(?:(?:[uUa]\ ?|-(?:proxy-)?user[ =]|-auth[ =])
            ["']?(?P<user>[\w.@\\-]{{0,100}}+)[:%](?P<paired>[^\s"'`]{{1,200}}+)
      | (?P<flag>[{"".join(_PROGRAMS)}]|-body(?=\ ))(?P<gap>\ *+)(?!-){_ARGUMENT})"""
)
_PORTS = verbose(r"[\d.]+(?::\d+)+")
_COMMAND_END = verbose(r"(?<!\\)\n|;\ |&&|\|")
_ADDRESS = verbose(r"""://(?P<user>[^\s:/@"'<>]{0,100}+)
    (?::(?P<value>[^\s/"'<>]{1,200}|(?![\d$%{])[^\s@"'<>]{1,64}+))?@[\w\[]""")

_WITHOUT_SCHEME = verbose(r"""(?<![\w/:])[\w.-]{1,64}[:/](?P<value>[^\s/:@"'`]{6,64})@\Z""")


class _Place(NamedTuple):
    mark: str  # a character that it needs, which is far quicker to rule out than its cue
    pattern: re.Pattern[str]  # it starts at the cue
    takes_words: bool = True  # whether a plain word there is a password, even unquoted


_PIPED = verbose(
    r"""echo\ (?:-n\ )?["']?(?:\w{1,32}:)?(?P<value>[^\s"'|]{1,200}+)["']?\ ?\|
    [^\n|]{0,200}?(?:sudo\ -\w?S|-stdin|chpasswd|--with-token|secret\ (?:set|put|create))"""
)
_SQL = verbose(rf"(?i)identified\ (?:with\ \w{{1,40}}\ )?by\ (?='){_ARGUMENT}")
_HTPASSWD = verbose(rf"htpasswd\ -\w?b\w?(?:\ [^\s|>]{{1,100}}){{1,2}}\ {_ARGUMENT}")
_PGPASS = verbose(r"(?::5432:|\*:\*:)(?:[\w*.-]{1,64}:){1,2}(?P<value>[^\s:]{1,200}+)(?!:)")
_CALL = verbose(r"""(?i)login\([^(),\n]{1,100},\ ?["'](?P<value>[^"'\n]{1,200})["']\)""")
_SLASHED = verbose(r"""(?i)log\ ?in[^\n/]{0,30}?\w\ /\ (?P<value>[^\s"'`]{6,200}(?<![.,]))""")
_PLACES = {
    "echo ": _Place("|", _PIPED),
    "identified ": _Place("'", _SQL),
    "htpasswd -": _Place("-", _HTPASSWD),
    "securestring ": _Place("-", verbose(rf"(?i)securestring\ (?:-string\ )?(?=['\"]){_ARGUMENT}")),
    " pass:": _Place(":", verbose(rf"(?:(?<=-passin)|(?<=-passout)|(?<=-pass))\ pass:{_ARGUMENT}")),
    ":5432:": _Place("5", _PGPASS),
    "*:*:": _Place("*", _PGPASS),
    "login(": _Place("(", _CALL, takes_words=False),
    "login": _Place("/", _SLASHED, takes_words=False),
    "log in": _Place("/", _SLASHED, takes_words=False),
    "net user ": _Place(
        "u", verbose(rf"net\ user\ \S{{1,100}}\ (?!/){_ARGUMENT}"), takes_words=False
    ),
}


def find(text: str, lowered: str) -> Iterator[Sighting]:
    if "@" in text:
        yield from _in_addresses(text)
    if " -" in text:
        yield from filter(None, map(_after_flag, _FLAG.finditer(text)))
    cues = [cue for cue, place in _PLACES.items() if place.mark in text]
    for at, cue in occurrences(cues, lowered):
        _, pattern, takes_words = _PLACES[cue]
        if (place := pattern.match(text, at)) and _could_be_one(place["value"]):
            is_sure = takes_words or values.is_password_like(place["value"])
            if is_sure or text[place.start("value") - 1] in "\"'":
                yield Sighting(*place.span("value"), "password", is_sure)


def _in_addresses(text: str) -> Iterator[Sighting]:
    for address in _ADDRESS.finditer(text):
        user, password = address["user"], address["value"]
        if password and password != user and not values.is_placeholder(password):
            yield Sighting(*address.span("value"), "password")
        if len(user) >= 20 and values.is_random(user):
            yield Sighting(*address.span("user"), "token")
    for at, _ in occurrences("@", text):  # as database drivers write a login
        start = max(0, at - 130)
        login = _WITHOUT_SCHEME.search(text, start, at + 1) if text[at - 1].isalnum() else None
        if login and values.is_password_like(login["value"]) and values.is_random(login["value"]):
            yield Sighting(*login.span("value"), "password", is_sure=False)


def _after_flag(match: re.Match[str]) -> Sighting | None:
    """Judge a password flag: sure in a program known for it, likely if a user is named."""
    group = "paired" if match["paired"] else "value"
    value = match[group]
    if value == match["user"] or _PORTS.fullmatch(value):
        return None
    before = match.string[max(0, match.start() - LONGEST_COMMAND) : match.start()]
    command = _COMMAND_END.split(before)[-1]
    words = {word.strip("`\"'$(").rpartition("/")[2] for word in command.split()}
    if match["paired"]:
        programs, names_user = {"curl"}, True
    else:
        flag = match["flag"].lstrip("-")[0]
        programs = _JOINED_TO_P if flag == "p" and not match["gap"] else _PROGRAMS[flag]
        names_user = flag in "pPw" and bool(words & _USER_FLAGS)
    is_sure = bool(words & programs) and not values.is_ordinary(value)
    if (is_sure or (names_user and values.is_password_like(value))) and _could_be_one(value):
        return Sighting(*match.span(group), "password", is_sure)
    return None


def _could_be_one(value: str) -> bool:
    return len(value) >= 4 and value.isascii() and not values.is_placeholder(value)
