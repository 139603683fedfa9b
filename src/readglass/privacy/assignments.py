"""Secrets that are assigned to a name: `PASSWORD=...`, `"api_key": "..."`, 密码是..."""

import re
from collections.abc import Iterator

from readglass.privacy import names, values
from readglass.privacy.spans import Span

_NAME = r"[A-Za-z_\u4e00-\u9fff][\w.|\\!\]-]{0,60}(?: [A-Za-z][\w|]{0,20}){0,2}"
_ASSIGNMENT = re.compile(
    r"""(?<=\S)(?=[\s"'`\](:=是为])["'`\]]{0,2}"""
    r"(?:\s?\([^()]{0,40}\)|\s\[[^][]{0,40}\])?"  # A prompt's hint or default.
    r"(?:\s?:\s?(?:str|string|String|&str)(?=\s*=))?"
    r"(?P<sign>\s*+(?::=|=>|(?<=\S)::(?=\s)|[:=](?![:=])|是|为)[:\s]*)"
)
_NAME_BEFORE = re.compile(f"(?:{_NAME})$")
_QUOTED = re.compile(r"""[bru]?(["'`])(?![\s,])(?P<value>.*?)(?:["'`](?=[\s,;.)\]}/>]|$)|$)""")
_BARE = re.compile(r"[^\s\u3000-\u9fff，；]+")
_AFTER_A_STRAY_SPACE = re.compile(r" [\w+/-]{12,}=*(?!\S)", re.ASCII)


def by_assignment(text: str) -> Iterator[Span]:
    for match in _ASSIGNMENT.finditer(text):
        name = _NAME_BEFORE.search(text[max(match.start() - 80, 0) : match.start()])
        if name and (kind := names.kind_of_name(name[0])):
            yield from _assigned(text, match.end(), name[0], match["sign"], kind)
        elif name and (kind := names.kind_of_misread_name(name[0])):
            for span in _assigned(text, match.end(), name[0], match["sign"], kind):
                if values.is_credential(text[span.start : span.end], kind):
                    yield span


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
        if (
            not values.is_common_word(value)
            and values.is_credential(whole, kind)
            and not names.is_weak(name)
        ):
            yield Span(start, piece.end(), kind)


def _is_variable(name: str, sign: str) -> bool:
    """Whether this is a line of an environment file, where every value is a literal."""
    return sign == "=" and name.split()[-1].isupper()


def _is_secret_literal(value: str, name: str, kind: str) -> bool:
    if values.is_placeholder(value) or values.is_path(value) or values.is_common_word(value):
        return False
    if kind not in ("password", "secret") or names.is_weak(name):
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
    if _is_variable(name, sign) and kind in ("password", "secret") and not names.is_weak(name):
        return len(value) >= 3 and not (value.isupper() and values.is_name(value))
    if values.is_name(value):
        return False
    if kind != "password" or names.is_weak(name):
        return _is_key(value, name, kind)
    if re.fullmatch(r"[A-Za-z]+[.!?]?", value) and not values.looks_random(value):
        # A plain word is a password only where it is the whole value, as in YAML.
        return len(value) >= 4 and bool(re.fullmatch(r"\s*(#.*)?", rest))
    return len(value) >= 4


def _is_key(value: str, name: str, kind: str) -> bool:
    if kind == "password":
        return values.is_credential(value, kind)
    if names.is_weak(name):
        an_id = re.fullmatch(r"[\da-f-]+|.*[/:].*|.* .*", value) and name.lower().endswith("key")
        return len(value) >= 20 and values.looks_random(value) and not an_id
    if len(value.split()) > 3 or not value.isascii():
        return False
    if values.looks_random(value):
        return len(value) >= 8
    # A key that a person made up, under a name that leaves no doubt.
    made_up = re.search(r"\d{3}|\d[!@#$]|[A-Za-z]{15}|^(?=.{16})\S*\d", value)
    certain = names.is_certain(name) or not name.isascii()
    return len(value) >= 8 and certain and bool(made_up) and not values.is_name(value)
