"""Secrets that stand out by themselves: private keys, known prefixes and random words."""

from collections.abc import Iterator
from unicodedata import category

from soul.model.base.secrets import values
from soul.model.base.secrets.evidence import ALNUM, MASK, Sighting, verbose
from soul.model.base.secrets.values import is_noise, is_password_like

NEARBY = 64  # characters between a name and the word that it speaks of
UNNAMED_LENGTHS = range(30, 257)  # ids are shorter, and encoded files longer

_LONG_WORD = b"w" * 16
_WORD_BYTES = (ALNUM + "_-+").encode()
_WORDS_AS_W = bytes(ord("w") if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_RUN_BYTES = _WORD_BYTES + b"/."
_RUNS_AS_W = bytes(ord("w") if byte in _RUN_BYTES else ord(" ") for byte in range(256))

# Between its lines may stand line numbers, quotes, or the marks of a diff or a comment.
_PRIVATE_KEY = verbose(
    r"""-----BEGIN[A-Z\d ]{1,24}PRIVATE\ KEY[A-Z ]{0,10}-----
    (?:(?:\\[rn]|[^A-Za-z]){1,40}+(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}+){0,4}+
    (?:(?:\\[rn]|[^A-Za-z]){0,40}?[A-Za-z\d+/=]{16,}+)++
    (?:(?s:.){0,80}?-----END[A-Z\d ]{0,40}-----)?"""
)
# Prefixes as their issuers have them; several are known from the rules of gitleaks.
_KNOWN = verbose(
    r"""(?:(?<![A-Za-z\d])|(?<=\\[nrt])|(?<=[\[;]\dm)|(?<=[\[;]\d\dm)|(?<=%3D)|(?<=%20))(?:
        (?: sk- | [sr]k_(?:live|test)_ | gl(?:pat|rt|dt|ptt)- | xox[abeprs]- | xapp- | GOCSPX-
          | dckr_pat_ | sq0(?:atp|csp)- | sb_secret_ | hv[sb]\. | dp\.(?:pt|st|sa)\. | PMAK- )
        [\w-]{16,}
      | (?: gh[pousr]_ | github_pat_ | whsec_ | AIza | (?:pypi|xai|pplx|tvly|nvapi|xkeysib)-
          | AGE-SECRET-KEY- | ATATT | fio-u- | duffel_(?:test|live)_ | fo1_ | sntry[su]_ | figd_ )
        [\w-]{24,}
      | (?: (?:npm|hf|gsk|r8|sbp|shp(?:at|ss|ca)|do[opr]_v1|lin_api|ntn|glsa|rubygems)_ | dapi
          | EZ[AT]K ) [A-Za-z\d]{30,}
      | (?:AKIA|ASIA)[A-Z\d]{16}\b | LTAI\w{14,} | AKID[A-Za-z\d]{32} | ya29\.[\w.-]{30,}
      | (?:SG|dt0c01)\.[\w-]{20,80}+\.[\w-]{20,} | (?<=:)(?<=\d{8}:)AA[\w-]{30,}
      | (?P<token>(?<![_-][\w-])(?<!\w[_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,})
    )"""
)
_WEBHOOK = verbose(
    r"""(?:hooks\.slack\.com/(?:services|workflows|triggers)|/api/webhooks|/bot/v2/hook)
    /([\w/-]{20,})"""
)
# Most long words are names and paths, which this rules out at little cost.
_UNLIKE_WORDS = verbose(r"\d|[A-Z][a-z]?[A-Z]|[a-z]{20}")
_DIGEST = verbose(r"(?:[\da-f]{40}|[\da-f]{64}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})")
_PATH = verbose(
    r"""^(?:[.]*/)?(?:[\w.-]*/)?(?:[a-z]{3,}|Users)/ | ^// | \.[a-z]{2,4}(?:/|$)
      | /[a-z_-]{4,}/"""
)
_ID_PREFIX = verbose(
    r"""(?i)(?:sha\d+-|(?:srv)?toolu_|(?:msg|call|req|resp|run|chatcmpl|ses|prt|file)[_-]
      |(?-i:AAAA[BCE]|Qm|[a-z]{2,8}_[A-Za-z\d]{1,28}$))"""
)
_CALLED_AN_ID = verbose(
    r"""(?:(?i:(?<![a-z])(?:[gu]?u?ids?|commit|rev|sha-?\d*|md5|h1|base64|etag|nonce|cursor
        |ssh-\w+|address|version)|(?<!app)[_-]id|hash|digest|checksum|integrity|fingerprint
        |(?:pub|public|publishable|site|host|cache|idempotency|primary|sort|partition|gpg)[ _-]?key
        |(?:page|next|continuation)[_-]?token)
      |[a-z]I[Dd]|提交|哈希|コミット)(?:\ is)?[^\w\n]{0,6}\Z"""
)
_NAMED_BEFORE = verbose(
    r"""(?i)(?:(?:secret|token|credential|pass(?:word|wd|phrase)|key(?!\w*\ id))s?
          (?-i:(?![a-z]))
      | 密[钥码]|秘钥|私钥|令牌|凭[证据]|授权码|トークン|シークレット|キー(?![ワボ])|認証情報|鍵)
        (?:(?![.。]\s)[^\n;|])*+(?:(?<=[:：])\s*(?:```\w*\s+)?[^\w\n]*)?\Z
      | (?:cookie[^\n]*|sess(?:ion)?_?id|sid|[?&]session|sig|signature|app_?id|hmac)=\Z
      | \blogin\ \Z"""
)
_NAMED_AFTER = verbose(
    r"""(?i)["'`]?\ ?(?:(?:is|as)\ (?:the|my|our|your)\ |[是がは]|を)[^\n,.，。]{0,20}?
    (?:key|token|secret|password|密[钥码]|令牌|トークン|キー)"""
)
_VARIABLE_BEFORE = verbose(r"""[A-Z]{3}=["']?\Z""")
_PLACE_IN_HISTORY = verbose(r"(?i)(?:\b(?:in|at|of|on|from|since|by|see|session|request)\ `?|\()\Z")
LONGEST_LABEL = 40
# A value that stands alone. With a slash, dot, dash or bracket it would be a path, an id or code.
_VALUE = verbose(
    r"""[:：=]\*{0,2}[ \t]{0,4}["'`「“]?([A-Za-z\d!@\#$%^&*+?]{10,64}+)
      (?![-_/\\(\[=]|[.:][A-Za-z\d]|[A-Za-z\d])"""
)
# The last word has a character beyond ASCII, and ends in no abbreviation such as ID or URL.
_LABEL = verbose(r"""([^\x00-\x7f])[a-z]{0,12}[*"'` ]{0,3}\Z""")


def find(text: str) -> Iterator[Sighting]:
    encoded = text.encode("ascii", "replace")  # a byte for each character
    words = encoded.translate(_WORDS_AS_W)
    if (at := words.find(_LONG_WORD)) < 0:
        return
    if "PRIVATE KEY" in text:
        yield from (Sighting(*key.span(), "private-key") for key in _PRIVATE_KEY.finditer(text))
    runs = encoded.translate(_RUNS_AS_W) + b" "
    while at >= 0:
        start, end = runs.rfind(b" ", 0, at) + 1, runs.find(b" ", at)
        if _UNLIKE_WORDS.search(text, start, end):
            yield from list(_known(text, start, end)) or _random(text, start, end)
        at = words.find(_LONG_WORD, end)


def _known(text: str, start: int, end: int) -> Iterator[Sighting]:
    for key in _KNOWN.finditer(text, start, end):
        if not values.is_name(key[0]) or key[0].count("-") + key[0].count("_") < 3:
            yield Sighting(*key.span(), "token" if key["token"] else "api-key")
    if (hook := _WEBHOOK.search(text, start, end)) and values.is_random(hook[1]):
        yield Sighting(*hook.span(1), "token")


def _random(text: str, start: int, end: int) -> Iterator[Sighting]:
    """Find random words: those near a secret's name, or too random to be anything else."""
    run = text[start:end]
    word = run.strip(".-")
    if _PATH.search(word[: values.JUDGED]) or _ID_PREFIX.match(word):
        return
    if not values.is_random(word) or values.is_code(word) or values.is_placeholder(word):
        return
    start += run.index(word)
    end = start + len(word)
    before = text[max(0, start - NEARBY) : start]
    if _CALLED_AN_ID.search(before[-32:]):
        return
    is_digest = _DIGEST.fullmatch(word)
    if is_digest and _PLACE_IN_HISTORY.search(before[-12:]):
        return
    is_named = _NAMED_BEFORE.search(before.rpartition(MASK)[2]) or _NAMED_AFTER.match(text, end)
    is_setting = word.isalnum() and not is_digest and _VARIABLE_BEFORE.search(before)
    if is_named or (len(word) in UNNAMED_LENGTHS and (is_setting or values.is_noise(word))):
        padding = text[end : end + 2]
        yield Sighting(start, end + len(padding) - len(padding.lstrip("=")), "token", is_sure=False)


def after_labels(text: str) -> Iterator[Sighting]:
    """Find random values after a label in any language. It may mean "order number": no alarm."""
    for match in _VALUE.finditer(text):
        label = _LABEL.search(text, max(0, match.start() - LONGEST_LABEL), match.start())
        value = match[1].rstrip("*")
        if label and _is_written(label[1]) and is_password_like(value) and is_noise(value):
            yield Sighting(match.start(1), match.start(1) + len(value), "password", is_sure=False)


def _is_written(character: str) -> bool:
    """A letter, or a mark that belongs to one, as against an emoji or a quote."""
    return category(character)[0] in "LM"
