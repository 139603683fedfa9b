"""Secrets that are known by what stands before them: `PASSWORD=`, `Bearer`, 密码, a URL's user."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from readglass.privacy import values
from readglass.privacy.spans import Span

_CHINESE = {
    **dict.fromkeys(("密码", "密碼", "口令"), "password"),
    **dict.fromkeys(("密钥", "秘钥", "私钥", "密鑰", "金鑰", "授权码", "凭证"), "key"),
    "令牌": "token",
}
_KEY_OWNERS = (
    "api access secret private app auth signing encryption master license account client admin "
    "service subscription session deploy shared role stream"
)
_ENDINGS = {
    **dict.fromkeys(("password", "passwd", "passphrase", "passcode", "requirepass"), "password"),
    **{f"{owner}key": "key" for owner in _KEY_OWNERS.split()},
    **dict.fromkeys(("secret", "credential", "credentials", "clientkeydata"), "secret"),
    **dict.fromkeys(("token", "authorization", "sessionid", "phpsessid"), "token"),
}
_LAST_WORDS = {
    **dict.fromkeys(("pwd", "pass", "pw", "psk"), "password"),
    **dict.fromkeys(("auth", "pat", "jwt", "sig", "sk", "key"), "key"),
}
_NOT_SECRET = re.compile(
    r"(page|next|continuation|sync|cancel\w*|[eb]os|pad|unk|sep|cls|mask)token$|^(old)?pwd$"
    r"|(public|pub|publishable|primary|foreign|cache|idempotency|sort|partition|object|row|host"
    r"|routing|s3|file|lookup|unique|ssh|gpg|site|project|issue|dedup\w*)key$"
)
_QUALIFIER = re.compile(r"(?i)(?:[_ .-]?(?:\d{1,2}|base|value|prod|dev|test|live|staging|b64))$")
_FOLD = str.maketrans("015|", "olsl")

_NAME = r"[A-Za-z_\u4e00-\u9fff][\w.|\\!\]-]{0,60}(?: [A-Za-z][\w|]{0,20}){0,2}"
_ASSIGNMENT = re.compile(
    r"""["'`\]]{0,2}(?:\s?\([^()]{0,20}\))?(?:\s?:\s?(?:str|string|String|&str)(?=\s*=))?"""
    r"""(?P<sign>\s*(?::=|=>|[:=](?![:=])|是|为)[:\s]*)"""
)
_NAME_BEFORE = re.compile(f"(?:{_NAME})$")
_QUOTED = re.compile(r"""[bru]?(["'`])(?![\s,])(?P<value>.*?)(?:["'`](?=[\s,;.)\]}/>]|$)|$)""")
_BARE = re.compile(r"[^\s\u3000-\u9fff，；]+")
_AFTER_A_STRAY_SPACE = re.compile(r" [\w+/-]{12,}=*(?!\S)", re.ASCII)
_VALUE = r"""["']?(?P<value>[^\s"']+)"""

_KEY_VALUE = r"(?P<value>(?:(?=[a-z]*(?-i:[A-Z\d]))[\w+/-]{1,11} )?[\w|+/=.~-]{12,})"

# Where any value is a password.
_CERTAIN = [
    re.compile(pattern)
    for pattern in (
        r"\w: ?/ ?/? ?[^\s:/@]*: ?(?!\d+[/?])(?P<value>[^\s/]+(?: [^\s/@]+)?|\S+?) ?@ ?[\w\[$]",
        r"\b\w+:(?P<value>[^\s:]+)@(?:tcp|unix)\(",
        rf"(?:\b(?:mysql|mariadb)\w*|\s-u ?root) .*?(?<=\s)-p(?=\S){_VALUE}",
        rf"\b(?:sshpass|login|mongosh?)\b.*?\s-p ?{_VALUE}",
        rf"\bredis-cli\b.*?\s-a {_VALUE}",
        rf"\bcurl\b.*?\s(?:-u|--user)[ =]?[\"']?[^\s:]+:{_VALUE}",
        rf"(?:--(?:[a-z]+-)*pass(?:word|wd)?|\brequirepass|ENV \w*PASSWORD) +(?!-){_VALUE}",
        rf"\bmachine \S+ login \S+ password {_VALUE}",
        r"(?i)\b(?:identified (?:with \w+ )?by|(?:with|encrypted|login) password) "
        r"['\"](?P<value>[^'\"]+)",
        r"(?i)<(\w*(?:password|secret|api_?key|token))>(?P<value>[^<]+)</",
        r"(?i)(?:password|secret|api_?key)['\"] value=['\"](?P<value>[^'\"]+)",
    )
]

# Where a value is a secret only if it looks like one.
_LIKELY = [
    (kind, re.compile(pattern, re.IGNORECASE | re.ASCII))
    for kind, pattern in (
        ("token", r"://(?P<value>[\w-]{20,})(?::[\w-]*)?@[\w.-]+"),
        ("token", rf"\b(?:b[ec]ar[ec]r ?|basic |authorization:? ?\S{{4,7}} ){_KEY_VALUE}"),
        (
            "password",
            r"(?:(?<![a-z])pass(?:word|phrase|wd)(?: (?:is|was|to|now|set|reset|changed|for \S+))*"
            r"[ \"',;(]+|(?:密码|口令)[ \"',(]*)(?![:=_])(?P<value>[!#-&(-~]+)",
        ),
        (
            "token",
            r"(?:token|secret|(?:api|access|secret|private)[ _-]?key)(?: is)?[ \"',;(]+"
            + _KEY_VALUE,
        ),
        ("token", rf"cookie:.*?(?:sess\w*|sid)={_KEY_VALUE}"),
        ("key", rf"(?:密钥|秘钥|令牌)[ \"',(]*{_KEY_VALUE}"),
    )
]


def kind_of_label(label: str) -> str | None:
    """The kind of secret that a name such as `DB_PASSWORD` or `API key` stands for."""
    label = _QUALIFIER.sub("", label.strip())
    if kind := next((k for word, k in _CHINESE.items() if label.endswith(word)), None):
        return kind
    letters = re.sub(r"[^a-z\d]", "", label.lower().translate(_FOLD))
    if _NOT_SECRET.search(letters) and label != "Pwd":
        return None
    if kind := next(
        (k for end, k in _ENDINGS.items() if _folded(letters).endswith(_folded(end))), None
    ):
        return kind
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", label)
    return _LAST_WORDS.get(words[-1].lower()) if words else None


def _folded(letters: str) -> str:
    return letters.replace("l", "i")


def kind_of_misread_label(label: str) -> str | None:
    """The same for a name that is one character off. It is a weaker cue, since words are too."""
    if match := re.search("密.{1,2}$|令.{1,2}$|[钥牌].?$", label):
        return "password" if match[0][0] == "密" else "token"
    letters = re.sub(r"[\s_-]", "", label.lower())
    if letters.endswith(("s", "ed", "id", "taken", "broken")) or _NOT_SECRET.search(letters):
        return None
    for ending, kind in _ENDINGS.items():
        tails = (letters[-len(ending) - extra :] for extra in (-1, 0, 1))
        if any(Levenshtein.distance(tail, ending, score_cutoff=1) <= 1 for tail in tails):
            return kind
    return None


def by_context(text: str) -> Iterator[Span]:
    for match in _ASSIGNMENT.finditer(text):
        name = _NAME_BEFORE.search(text[max(match.start() - 80, 0) : match.start()])
        if name and (kind := kind_of_label(name[0])):
            yield from _assigned(text, match.end(), name[0], match["sign"], kind)
        elif name and (kind := kind_of_misread_label(name[0])):
            spans = _assigned(text, match.end(), name[0], match["sign"], kind)
            yield from (span for span in spans if is_credential(text[span.start : span.end], kind))
    for rule in _CERTAIN:
        for match in rule.finditer(text):
            value = match["value"]
            if not values.is_placeholder(value) and not values.is_common_word(value):
                yield Span(*match.span("value"), "password")
    for kind, rule in _LIKELY:
        for match in rule.finditer(text):
            if is_credential(match["value"], kind) and not values.is_placeholder(match["value"]):
                yield Span(*match.span("value"), kind)


def is_credential(value: str, kind: str) -> bool:
    """Whether `value` could be nothing but a secret of this kind, even with a weak cue."""
    if not value.isascii() or values.is_expression(value) or values.is_path(value):
        return False
    if kind != "password":
        return len(value) >= 12 and values.looks_random(value)
    mixed = re.search(r"\d|\w[!@#$%^&*+]", value) and re.search("[A-Za-z]", value)
    ordinary = re.fullmatch(r"[_.:=-].*|\d+-?[a-z]+|\S+@\w+\.[a-z]+|[a-z]+\d?[-_=].*", value)
    return len(value) >= 6 and (values.looks_random(value) or bool(mixed and not ordinary))


def _assigned(text: str, start: int, name: str, sign: str, kind: str) -> Iterator[Span]:
    """The value at `start`, if it is a secret and not the code that fetches one."""
    if quoted := _QUOTED.match(text, start):
        if _is_secret_literal(quoted["value"].strip(), name, kind):
            yield Span(*quoted.span("value"), kind)
        return
    if not (bare := _BARE.match(text, start)):
        return
    value = bare[0]
    if sign == "=":  # It may be one field of a query or a connection string.
        value = re.split(r"&(?=[a-z_]{2,}=)|;(?=[A-Za-z ]{3,}=|$)", value)[0]
    value = value.rstrip(",;\"'")
    if value.count(")") > value.count("(") and not _is_variable(name, sign):
        value = value.rstrip("):")
    rest = text[start + len(value) :]
    if _is_secret_word(value, name, sign, rest, kind):
        yield Span(start, start + len(value), kind)
    elif kind != "password" and (piece := _AFTER_A_STRAY_SPACE.match(text, bare.end())):
        whole = value + piece[0].strip()
        if not values.is_common_word(value) and is_credential(whole, kind) and not _is_weak(name):
            yield Span(start, piece.end(), kind)


def _is_variable(name: str, sign: str) -> bool:
    """Whether this is a line of an environment file, where every value is a literal."""
    return sign == "=" and name.split()[-1].isupper()


def _is_weak(name: str) -> bool:
    """Whether the name is as often an ordinary one: `key`, `auth`, `pass`."""
    letters = re.sub("[^a-z]", "", name.lower())
    return name.split()[-1].lower() in _LAST_WORDS and not letters.endswith(tuple(_ENDINGS))


def _is_secret_literal(value: str, name: str, kind: str) -> bool:
    if values.is_placeholder(value) or values.is_path(value) or values.is_common_word(value):
        return False
    if kind not in ("password", "secret") or _is_weak(name):
        return _is_key(value, name, kind)
    if value.count(" ") > 2 and "phrase" not in name.lower():
        return False
    about_itself = re.search(
        r"(?i)password|secret|required|invalid|must|密码|[\u4e00-\u9fff]{2}", value
    )
    prose = about_itself and (" " in value or not value.isascii())
    own_name = re.sub("[^a-z]", "", name.lower()).endswith(re.sub(r"[\s_-]", "", value.lower()))
    return len(value) >= 3 and not (prose or own_name)


def _is_secret_word(value: str, name: str, sign: str, rest: str, kind: str) -> bool:
    if values.is_placeholder(value) or values.is_path(value) or values.is_common_word(value):
        return False
    if values.is_expression(value) and not (_is_variable(name, sign) and re.search(r"\d", value)):
        return False
    if _is_variable(name, sign) and kind in ("password", "secret") and not _is_weak(name):
        return len(value) >= 3 and not (value.isupper() and values.is_name(value))
    if values.is_name(value):
        return False
    if kind != "password" or _is_weak(name):
        return _is_key(value, name, kind)
    if re.fullmatch(r"[A-Za-z]+[.!?]?", value) and not values.looks_random(value):
        # A plain word is a password only where it is the whole value, as in YAML.
        return len(value) >= 4 and bool(re.fullmatch(r"\s*(#.*)?", rest))
    return len(value) >= 4


def _is_key(value: str, name: str, kind: str) -> bool:
    if kind == "password":
        return is_credential(value, kind)
    if _is_weak(name):
        an_id = re.fullmatch(r"[\da-f-]+|.*[/:].*|.* .*", value) and name.lower().endswith("key")
        return len(value) >= 20 and values.looks_random(value) and not an_id
    if len(value.split()) > 3 or not value.isascii():
        return False
    if values.looks_random(value):
        return len(value) >= 8
    # A key that a person made up, under a name that leaves no doubt.
    made_up = re.search(r"\d{3}|\d[!@#$]|[A-Za-z]{15}|^(?=.{16})\S*\d", value)
    certain = re.sub("[^a-z]", "", name.lower()).endswith(tuple(_ENDINGS)) or not name.isascii()
    return len(value) >= 8 and certain and bool(made_up) and not values.is_name(value)
