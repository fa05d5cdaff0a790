"""Values that are given to a secret's name, in code, settings, headers or prose."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from soul.model.base.secrets.evidence import ALNUM, MASK, Kind, Sighting, occurrences, verbose
from soul.model.base.secrets.values import (
    JUDGED,
    is_code,
    is_mixed,
    is_name,
    is_ordinary,
    is_password_like,
    is_placeholder,
    is_random,
)

_CJK_PASSWORDS = (
    *("密码", "密碼", "口令", "授权码"),
    *("パスワード", "パスフレーズ", "暗証番号", "비밀번호"),
)
# In other scripts, `labels` knows a label by its shape. In plain ASCII, `id:` has the same shape.
_LATIN_PASSWORDS = ("kennwort", "mot de passe", "senha", "wachtwoord", "kata sandi")
_CJK_KEYS = ("密钥", "秘钥", "令牌", "トークン", "シークレット", "キー")
# Every name starts with one of these, after whatever prefix it has.
_CUES = (
    *("pass", "pw", "psk", "pin", "cred", "secret", "token", "key", "auth", "salt", "bearer"),
    *_LATIN_PASSWORDS,
)
_ALL_CUES = _CUES + _CJK_PASSWORDS + _CJK_KEYS

_NAME = verbose(
    rf"""(?: (?P<password>(?i:pass(?:word|wd|phrase|code|wort)
          |{"|".join(map(re.escape, _LATIN_PASSWORDS + _CJK_PASSWORDS))}))
      | (?P<short>(?i:(?<!by)(?<!com)(?<!sur)(?<!low)(?<!high)pass|pwd|psk)
          |(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?:(?i:pw|creds)|PIN(?![A-Z])))
      | (?P<secret>(?i:secret|token|credentials?|salt|auth(?:orization)?|bearer)
          |{"|".join(_CJK_KEYS)})
      | (?P<key>(?i:key)) )
    (?:(?<![A-Za-z])|(?![a-z])(?!(?<=[A-Z])[A-RT-Z])(?P<suffix>(?:[\w-]|\.(?=\w)){{0,40}}+))"""
)
_NAME_CHARACTERS = ALNUM + "_.-"
_KEY_OF_A_SECRET = verbose(
    r"""(?i)(?:api|access|secret|private|account|signing|encryption|master|auth|app|licen[sc]e
      |subscription|client|shared|service|admin|consumer|session)[ _.-]?\Z"""
)
_KEY_OF_OTHER = verbose(
    r"""(?i)(?:pub|public|publishable|site|host|cache|idempotency|primary|foreign|sort|partition
      |storage|page|next|continuation|gpg)[ _.-]?\Z"""
)
_ABOUT_IT = verbose(
    r"""(?i)(?:file|path|dir|ur[il]|endpoint|name|ids?|type|len|length|size|count|hash|policy|field
      |label|prompt|regex|pattern|ttl|env|var|ref|arn|stdin|error|message|version|method|mode
      |algorithm|domain|host|user|prefix|at|min|max|required|enabled|expiry|timeout|rounds
      |[.][jt]sx?|[.]py)\Z"""
)
_STAGE = verbose(r"(?i)(?:[_.-]?(?:prod|production|dev|staging|test|live|local|old|new|base|\d+))*")

# What may stand between a name and its value.
_LINK = verbose(
    r"""(?: (?P<pair>\\?["']?(?:</\w+>\s{0,40}<(?:string|value)>
            | [,\s{]{1,40}+\\?["']?(?i:value|default)\\?["']?\ {0,20}[:=]\ ?))
        | (?P<element>(?:\ \w{1,20}="[^"\n]{0,200}"){0,3}"?>(?=[^<\n]{1,2000}</))
        | (?P<argument>\\?["'],\ ?|\()(?=\\?["'])
        | (?P<fallback>(?:["'][\])]{1,2})?\ (?:\|\||\?\?|or)\ (?=["'])|:-)
        | (?:\\?["'`]|\*\*)?(?:\[\d{0,4}\]|\]|\ (?:for|of)(?:\ [\w@.'-]{1,30}+){1,4}?(?=:|\ is\ ))?
          (?: (?::\ ?[\w&][\w&'\[\]<>|?. ]{0,30}?|\ string)\ (?P<typed>=)\ (?=["'`])
            | (?:\ [\[(][^\n\])]{0,30}[\])])?[ \t]{0,20}(?P<sign>:=|=>|\?=|={1,3}|:(?!:)|：)\*{0,2}
              (?P<below>\ ?[|>]?-?\r?\n(?:\r?\n)?(?:```\w*\n)?)?[ \t]{0,40}
            | (?P<cell>\ {1,30}\|\ {1,30}\*{0,2})
            | (?P<said>\ (?:is|was):?\ |\ ?(?:是|为|為|は)[:：、]?\ ?)
            | (?P<space>[ \t]{1,20}) ) )
    (?:(?i:bearer|basic|token|digest|bot|apikey)\ (?=\S{8}))?
    (?: (?:b?\\?(?P<quote>["'`])|[「“『])
        (?P<quoted>(?:(?!(?P=quote)|\\["'n])[^\n」”』]){1,2000}+)
        (?(quote)\\?(?P=quote)|[」”』])
      | (?P<bare>(?:(?![;&,][\w.]{1,30}(?:\ \w{1,20})?=|&&|</|\\[nrt"'])[!\#-&(-_a-~])++) )"""
)
_LINE_END = verbose(r"[ \t]*(?:\#|\r?\n|\Z)")
_CLAUSE_END = verbose(r"[.,;!)]|[ \t]*(?:\r?\n|\Z)|\ (?:and|for|on|if|but)\ |[^\x00-\x7f]")
_AS_A_SETTING = verbose(r"(?:\ --?|\A--|\blogin\ \S+\s+|\bconnect\ \S+\ |require|ENV\ )\Z")
_SECOND_ARGUMENT = verbose(r"""\ ?=?\ ?[(\[][^(),\n]{1,100},\ ?["']([^"'\n]{6,200})["'][)\]]""")
_SAID_FIRST = verbose(r"""(?<![^\s"'`])([^\s"'`]++)["'`]?\ [ai]s\ (?:the|my|our)\ (?:\w+\ )?\Z""")
_REST_OF_SENTENCE = verbose(r"(?:(?![.!?]\s)[^\n。；|{(<]){0,60}+[!-~]{0,64}")
_WORD = verbose(r"[!\#-&(-_a-~]{4,}")
_NO_WORD = verbose(
    r"[/=\\\[\]]|\.[a-z]{2}|^[\d:TZ.-]+$|^(?:[\da-f]{7,12}|[\da-f]{40}|[\da-f-]{36})$"
)


# How a value is tied to its name. Given: it is data, whatever it looks like. Implied: it stands
# where a value would, and nothing follows. Beside: it may be any word of a sentence or of code.
Tie = Literal["given", "implied", "beside"]
Verdict = Literal["sure", "likely"] | None


class _Name(Struct, frozen=True):
    kind: Kind
    is_plain: bool  # it surely means a secret, which a bare `key` or `pass` may not
    is_shouted: bool  # as in a .env file
    is_compound: bool
    before: str


def find(text: str, lowered: str) -> Iterator[Sighting]:
    judged_until = 0
    for at, _ in occurrences(_CUES if text.isascii() else _ALL_CUES, lowered):
        match = _NAME.match(text, at) if at >= judged_until else None
        if match is None or (name := _named(match)) is None:
            continue
        link = _LINK.match(text, match.end())
        # A short value may hold a name of its own; searching long ones would be quadratic.
        if link and len(link[0]) > JUDGED:
            judged_until = link.end()
        if seen := (link and _linked(name, link)) or _nearby(name, match):
            yield seen


def _named(match: re.Match[str]) -> _Name | None:
    """Classify a secret's name. None for one such as `public_key` or `password_file`."""
    before, suffix = match.string[max(0, match.start() - 40) : match.start()], match["suffix"] or ""
    if (suffix and _ABOUT_IT.search(suffix)) or _KEY_OF_OTHER.search(before[-13:]):
        return None
    prefix = before[len(before.rstrip(_NAME_CHARACTERS)) :].lstrip("-")
    is_shouted = (prefix + match[0]).isupper()
    is_plain = is_shouted or bool(_STAGE.fullmatch(suffix))
    kind: Kind = "password"
    if match["key"]:
        kind, is_plain = "api-key", is_plain and bool(_KEY_OF_A_SECRET.search(before[-13:]))
    elif word := (match["secret"] or "").lower():
        kind = (
            "token"
            if word.startswith(("token", "auth", "bearer", "令牌", "トークン"))
            else "api-key"
        )
        is_plain = is_plain and word not in ("auth", "キー")
    elif match["short"]:
        is_plain = is_plain and (is_shouted or bool(prefix) or match["short"].lower() != "pass")
    return _Name(kind, is_plain, is_shouted, bool(prefix), before.removesuffix(prefix))


def _linked(name: _Name, link: re.Match[str]) -> Sighting | None:
    group = "quoted" if link["quoted"] else "bare"
    written = link[group]
    value = written if link["quoted"] else written.rstrip(".,;:)}]>")
    value = value.removesuffix("**") if link["cell"] else value
    if len(value) < 4 or is_placeholder(value) or not value.isascii() or value[0] == " ":
        return None
    in_environment = name.is_shouted and link[0].startswith("=") and link[0][1] != " "
    if group == "bare" and is_code(written) and not (in_environment and "(" not in written):
        return None
    start, judge = link.start(group), _as_password if name.kind == "password" else _as_key
    end = start + len(value)
    verdict = judge(value, name, link, _tie(name, link, end))
    return Sighting(start, end, name.kind, verdict == "sure") if verdict else None


def _tie(name: _Name, link: re.Match[str], end: int) -> Tie:
    sign, quoted = link["sign"] or link["typed"] or "", link["quoted"]
    if link["argument"] or link["cell"]:
        return "beside"
    if link["pair"] or link["element"] or link["fallback"] or (quoted and "=" in sign):
        return "given"
    if quoted:
        is_data = sign and link["quote"] != "`"
        return "beside" if " " in quoted else "given" if is_data else "implied"
    if link[0] == f"={link['bare']}":
        is_in_call = link["bare"].endswith((")", ",")) and not name.is_shouted
        return "beside" if is_in_call else "given"
    if link["space"] and link.string[link.start() - 1].isascii():
        stands_alone = _AS_A_SETTING.search(name.before)
    else:
        stands_alone = (_CLAUSE_END if link["said"] else _LINE_END).match(link.string, end)
    is_setting = name.is_shouted and sign == ":" and not link["below"]
    return "beside" if not stands_alone else "given" if is_setting else "implied"


def _as_key(value: str, name: _Name, link: re.Match[str], tie: Tie) -> Verdict:
    # Keys are random, though a secret in a settings file may be chosen words.
    is_assigned = not (link["said"] or link["space"] or link["cell"] or link["below"])
    if not name.is_plain:
        is_named = name.is_shouted or (is_assigned and (name.is_compound or name.kind == "token"))
        is_key = is_named and len(value) >= 16 and is_random(value)
        return None if not is_key else "sure" if name.is_shouted else "likely"
    if len(value) >= (8 if is_assigned else 12) and is_random(value):
        return "sure"
    if len(value) >= 12 and is_password_like(value) and tie != "given":
        return "likely"
    if len(value) < 8 or " " in value or tie != "given" or value.isdigit() or is_ordinary(value):
        return None
    if is_password_like(value) or (name.is_shouted and link["bare"] and not is_name(value)):
        return "sure"
    is_chosen = name.kind == "api-key" and (is_mixed(value) or not is_name(value))
    return "likely" if name.is_shouted or is_chosen else None


def _as_password(value: str, name: _Name, link: re.Match[str], tie: Tie) -> Verdict:
    # Any word can be a password, so much depends on how it is tied to the name.
    if not name.is_plain:
        is_login = link["sign"] or "user" in name.before.lower()
        return "likely" if is_login and is_password_like(value) else None
    if is_password_like(value) or (is_mixed(value) and is_random(value) and tie != "beside"):
        return "sure"
    is_label = "password" in value.lower() and not (name.is_shouted or is_mixed(value))
    if is_label or (link["bare"] and link["sign"] != "=" and is_ordinary(value)):
        return None
    if tie == "given":
        return "sure"
    if tie == "beside":
        return "likely" if link["argument"] and name.is_shouted and value[1:].islower() else None
    is_word = len(value) >= 6 and value.isalpha() and not (is_ordinary(value) or is_name(value))
    is_phrase = is_name(value) and (link["said"] or link["space"]) and link["quote"] != "`"
    return "likely" if is_word or is_phrase or value.isdigit() or is_mixed(value) else None


def _nearby(name: _Name, match: re.Match[str]) -> Sighting | None:
    """Find a password that stands elsewhere in the call or the sentence."""
    text, at = match.string, match.end()
    if match["secret"] and (pair := _SECOND_ARGUMENT.match(text, at)):
        return Sighting(*pair.span(1), "password", False) if is_password_like(pair[1]) else None
    is_spoken_of = (name.kind == "password" and name.is_plain) or match[0] == "credentials"
    if not is_spoken_of or not (rest := _REST_OF_SENTENCE.match(text, at)):
        return None
    earlier = _SAID_FIRST.search(text, max(0, match.start() - 64), match.start())
    if earlier and is_password_like(earlier[1]):
        return Sighting(*earlier.span(1), "password", is_sure=False)
    for word in _WORD.finditer(text, at, rest.end()):
        if MASK in word[0]:
            break
        value = word[0].strip(".,;:)*")
        is_pin = value.isdigit() and len(value) >= 6 and not match[0].isascii()
        if is_pin or (is_password_like(value) and not (is_code(word[0]) or _NO_WORD.search(value))):
            start = word.start() + word[0].index(value)
            return Sighting(start, start + len(value), "password", is_sure=False)
    return None
