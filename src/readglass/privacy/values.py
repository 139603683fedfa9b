"""Telling a secret's value from the code, prose and placeholders that stand in the same places."""

import re

_PLACEHOLDER = re.compile(
    r"""(?ix)
      [*•●·.…x\#_\s-]*                                   # already hidden
    | \$\{?[A-Z_]\w*\}? (?-i:(?<![a-z]\d)(?<![a-z]\d\d)) | \$[({].* | %\w+% | (%\(?\w*\)?s\W?)+
    | \{[\w.{\ ].*\}.* | \{\{.* | \{\} | <[^<>]*>? | \[(masked|redacted|hidden|filtered).*
    | (\w+[-_])? (your|insert|enter|replace|paste)[-_\ ][a-z_\ -]+
    | [\w-]{0,12}(\*{4,}|x{6,}|\.{3}|…)[\w-]{0,6}
    | [a-z_-]*(placeholder|redacted|[-_]here)
    """
)
_COMMON_WORDS = frozenset(
    """
    a an and any args arn array auth await been blank bool boolean bytes cannot cfg changed char
    chars config confirm data default denied disabled do does empty enabled enter env error expired
    expires failed false field for forgot from function get has hash hashed hidden if in include
    incorrect input int invalid is item kwargs lambda let match may min missing must need needs new
    next nil no none not null number object of off ok old omit on optional options or other pass
    passphrase passwd password plain please provided pw pwd raw required reset result return same
    secret secretstr see self set should show str string strong text that the this to token too
    true type undefined unknown unset updated use used user val valid value varchar was weak will
    with wrong yes you your basic bearer digest
    """.split()  # noqa: SIM905
)
_CALL_OR_MEMBER = re.compile(
    r"[&*!@$:]?[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_$]\w*)*(?P<open>[(\[<].*)?[!?]?", re.S
)
_PATH = re.compile(
    r"(?:~|\.{1,2})?(?:/[\w.@-]+)+/?|[A-Za-z]:\\.*|\w+://.*|[\w./-]+\.(?:pem|key|txt|json|env|ya?ml)"
)
_ALGORITHM = re.compile(
    r"(?i:ed25519|x509|pkcs\d+|base(32|64)|sha(1|256|512)|oauth2|utf8)|b(32|64)(?=[ed])"
)
_WORD = re.compile(
    r"(?<![a-z\d])(?=[A-Za-z]{0,2}[aeiouAEIOU])[A-Za-z][a-z]{2,}+(?<![^aeiouy]{4})"
    r"|(?<=[a-z])[A-Z](?=[a-z]?[aeiou])[a-z]{2,}"
)
_SWITCH = re.compile(r"(?=[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|[A-Z]{2}[a-z])")


def looks_random(text: str) -> bool:
    """Whether `text` switches between cases and digits more often than names and words do."""
    text = _ALGORITHM.sub("x", text)
    letters = len(re.findall("[A-Za-z0-9]", text))
    switches = len(_SWITCH.findall(text))
    in_words = sum(map(len, _WORD.findall(text)))
    if in_words >= 0.8 * letters:
        return False
    unspeakable = re.search("(?i)[b-df-hj-np-tv-xz]{7}", text) and len(set(text)) > 6
    return switches >= max(2, min(0.2 * letters, 6)) or bool(unspeakable)


def is_placeholder(value: str) -> bool:
    # A row of stars, some of which may be read as letters.
    if re.search("[*•●]", value) and len(re.findall("[*•●·★kx]", value)) > 0.7 * len(value):
        return True
    return bool(_PLACEHOLDER.fullmatch(value)) and not (len(value) > 12 and looks_random(value))


def is_common_word(value: str) -> bool:
    return value.lower().strip(".,:;!?()[]") in _COMMON_WORDS


def is_path(value: str) -> bool:
    base64 = (
        value.startswith("/") and not re.search(r"/[a-z]{3,}/|\.", value) and looks_random(value)
    )
    return bool(_PATH.fullmatch(value)) and not base64


def is_expression(value: str) -> bool:
    """Whether an unquoted value is code that fetches something: `form["pw"]`, `self.token`."""
    value = _ALGORITHM.sub("x", value)
    if re.search(r"[\[(]?['\"][\w -]+['\"]+[\])]|\(\)$", value):
        return True
    if re.match(r"[(\[{]+(?:$|[\"'a-z_]+\b)|[!&*]\w+$|-+>|[=>]|--[a-z]", value):
        return not looks_random(value)
    match = _CALL_OR_MEMBER.fullmatch(value)
    if not match:
        return False
    name = value[: match.start("open")] if match["open"] else value
    parts = re.split(r"\.|->|::", name)
    if any(len(part) > 3 and looks_random(part) for part in parts):
        return False
    if match["open"]:
        return not looks_random(match["open"]) or bool(re.match(r".['\"]", match["open"]))
    return len(parts) > 1 and not re.search(r"\d\d", value)


def is_name(value: str) -> bool:
    """Whether `value` reads as an identifier of several words: `hashedPassword`, `DB_PASS`."""
    value = _ALGORITHM.sub("x", value)
    words = r"_*[A-Za-z][a-z]*(?:_[a-z]+|[A-Z][a-z]+|[A-Z]{2,3})+\d?|[A-Z]+(?:_[A-Z\d]+)+"
    return len(value) < 60 and bool(re.fullmatch(words, value)) and not looks_random(value)


def is_credential(value: str, kind: str) -> bool:
    """Whether `value` could be nothing but a secret of this kind, even with a weak cue."""
    if not value.isascii() or is_expression(value) or is_path(value):
        return False
    if kind != "password":
        return len(value) >= 12 and looks_random(value)
    if _ALGORITHM.fullmatch(value):
        return False
    mixed = re.search(r"\d|\w[!@#$%^&*+]", value) and re.search("[A-Za-z]", value)
    ordinary = re.fullmatch(r"[_.:=-].*|\d+-?[a-z]+|\S+@\w+\.[a-z]+|[a-z]+\d?[-_=].*", value)
    return len(value) >= 6 and (looks_random(value) or bool(mixed and not ordinary))
