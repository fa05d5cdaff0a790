"""What a value says about itself, whatever stands around it."""

from soul.model.base.secrets.evidence import verbose

JUDGED = 200  # characters, which are enough to tell

_PLACEHOLDER = verbose(
    r"""(?i) ^(?:<[\w ./|-]*(?:>|$) | [{\[(]+[\w ./|-]*(?:!r)?(?:[}\])]|$)
          | \{[{%] | [\#%]\{ | %\( | =)
      | ^[$%](?:[a-z_]+\d?%?$|\d$|env:|[a-z_]+(?:->|[.\[])) | ^\$(?-i:[A-Z][A-Z\d_]+$) | \$[{(]
      | \.\.\. | … | \*{3} | \[redacted | ^[a-z][a-z\d]{1,9}:// | ^~/ | ^[a-z]:\\ | ^--?[a-z-]+$
      | ^(?-i:\.{0,2}/(?:Users/[\w.-]+/?)?(?:[a-z_.-][a-z\d_.-]*(?:/|$)|[\w.-]+/[\w.-]+/)+$)
      | ^(?-i:[A-Z]+\d?(?:_[A-Z]+\d?)+$) | ^[\w./-]+\.(?:json|pem|key|txt|ya?ml|env|md|[jt]sx?|py)$
      | ^(?:my|test|fake|some|new|old|the)?[_-]?
        (?:pass(?:word|wd)?|pwd?|secret|token|(?:api.?)?key|user(?:name)?|postgres|root|admin|test
        |string|none|null|true|false|undefined|required|optional|value)$"""
)
_SAMPLE = verbose(r"(?i)xxxx|your|example|placeholder|change.?(?:me|this)|redacted|dummy|[_-]here$")
_REPEATED = verbose(r"(.{1,8})\1{3,}")
_CODE = verbose(
    r"""[&*!]?[A-Za-z_][\w.:]*+(?:\(.*\)|\[.*\]|<.*>|[(\[]$)
      | (?:[a-z_]{3}[A-Za-z_.]*+\d{0,2}|(?:[A-Z][a-z]{2,}+)++)[(\[<]
      | [A-Za-z_]\w{0,24}(?:(?:[?!]?\.|::|->)[A-Za-z_]\w{0,24})++(?:[!?,;)}]*$|[(\[])"""
)
_NAME = verbose(
    r"""(?:[A-Za-z]+\d{0,4}[_./:-]++)+[A-Za-z]*\d{0,4} | [a-z]+\d?(?:[A-Z][a-z]{2,}+\d{0,3})+
      | (?:[A-Z][a-z]{2,}+\d?){2,}"""
)
_TERM = verbose(
    r"""(?i)(?:sha|md|aes|rsa|utf|base|argon|pbkdf|oauth|[hre]s|ed|x|u?int|ipv|pkcs|tls|ssl|win
          |python|html|fido|wpa|rfc|iso|v)-?\d[\d.]*[a-z]{0,2}
      | [\d.,~+-]+(?:[a-z]{0,3}|(?-i:[a-z-]+))
      | \#\d+ | 1password | [\w.+-]+@[\w-]+(?:\.[a-z]{2,})+"""
)
_ORDINARY = verbose(
    r"""(?i)[a-z]+(?:ed|ing|ly|[ai]ble|tion|sion|ment|ive|ous|less|ory) | (?:in)?(?:valid|correct)
      | wrong|empty|blank|strong|secure|insecure|hidden|unknown|different|enough|present|unique
      | boolean|number|object|varchar|text|char|bytes|default|random|secret|plaintext|sensitive
      | prompt|(?:option|argument|parameter)s?|instead|because|before|without|broken|known|shown
      | there|above|below|unset|right|short|simple|public|private|bcrypt|reset|field|input"""
)
_MIXED = verbose(r"\d[^A-Za-z]*[A-Za-z]|[A-Za-z][^A-Za-z\d]*\d|\w[!@\#$%^&*]+\w")
_PIECE = verbose(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_PRONOUNCEABLE = verbose(r"(?i)(?=.{3})(?:[^aeiouy\d]{0,4}+[aeiouy]++)++[^aeiouy]{0,4}")
_LONG_PART = verbose(r"(?=\d{0,20}[A-Za-z])[^-_./:\s]{8}")


def is_placeholder(value: str) -> bool:
    """Whether it is a variable, a blank to fill in, or a pointer to where the secret is."""
    return bool(_PLACEHOLDER.search(value[:JUDGED]))


def is_sample(value: str) -> bool:
    """Whether it reads as an example, such as `your-key-here` or `fakefakefakefake`."""
    return bool(_SAMPLE.search(value) or _REPEATED.fullmatch(value))


def is_blank(value: str) -> bool:
    """Whether it is an example with no digits. One with digits may be a real key."""
    return bool(_SAMPLE.search(value)) and not any(map(str.isdigit, value))


def is_code(value: str) -> bool:
    """Whether it is an expression, such as `getToken(user)` or `settings.key`."""
    value = value[:JUDGED]
    last = value.rpartition(".")[2]  # some keys have a dot in them too
    is_key = len(last) >= 16 and last.isalnum() and is_mixed(last) and last[1:].islower()
    return bool(_CODE.match(value)) and not is_key


def is_name(value: str) -> bool:
    """Whether it is words in a row, such as `oauth2_token`."""
    return bool(_NAME.fullmatch(value[:JUDGED])) and not is_random(value)


def is_ordinary(word: str) -> bool:
    """Whether the word is one said of a password, as in "the password is wrong"."""
    return bool(_ORDINARY.fullmatch(word[:JUDGED]))


def is_mixed(value: str) -> bool:
    """Whether it has digits, signs or odd capitals, and is no term like `sha256`."""
    value = value[:JUDGED]
    if len(value) < 6 or " " in value or not value.isascii() or _TERM.fullmatch(value):
        return False
    return bool(_MIXED.search(value)) or (value.isalpha() and is_noise(value))


def is_password_like(value: str) -> bool:
    """Whether a word that only might stand in a password's place looks like one."""
    return is_mixed(value) and not ("/" in value or is_name(value) or is_placeholder(value))


def is_random(value: str) -> bool:
    """Whether little of it can be read as words."""
    value = value[:JUDGED]
    if " " in value or not value.isascii() or not _LONG_PART.search(value):
        return False
    pieces = _PIECE.findall(value)
    readable = sum(len(piece) for piece in pieces if _PRONOUNCEABLE.fullmatch(piece))
    length = sum(map(len, pieces))
    # Chance makes short words too, so more may be readable where the pieces are many.
    is_broken_up = sum(map(str.isdigit, pieces)) >= 3 or len(pieces) >= max(8, 0.36 * length)
    return readable < (0.75 if is_broken_up else 0.45) * length and len(set(value)) > 4


def is_noise(value: str) -> bool:
    """Whether it is random in both cases of letters. Hashes and most ids keep to one."""
    value = value[:JUDGED]
    if value.islower() or value.removeprefix("0x").isupper():
        return False
    return len(_PIECE.findall(value)) >= 0.35 * len(value) and is_random(value)
