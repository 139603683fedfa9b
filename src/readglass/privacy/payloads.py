"""Secrets in what QR codes and barcodes hold."""

import re
from collections.abc import Iterator

from readglass.privacy.spans import MARKER_START, Span

_CODE = re.compile(r"\[[\w /-]{3,30}\] ")
_FIELD = re.compile(r"(?<!\S)\S{1,80}?(?: ?= ?|: ?)\S+")

# Any value in these places is a secret, even one that is an ordinary word.
_FORMS = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        ("password", r"\bWIFI:(?:.*?;)??P:(?P<value>(?:\\.|[^;\\])+)"),
        ("secret", r"\botpauth://.*?[?&]secret=(?P<value>[^&]+?)(?=&|$| [a-z])"),
        ("secret", r"\botpauth-migration://\S*?data=(?P<value>[^&\s]+)"),
        ("key", r"\b(?:vmess|ssr?)://(?P<value>[\w+/=-]{16,})"),
    )
]


def by_form(text: str) -> Iterator[Span]:
    """Wi-Fi passwords, the seeds of one-time codes, and proxy links."""
    for kind, form in _FORMS:
        for match in form.finditer(text):
            if not match["value"].startswith(MARKER_START):
                yield Span(*match.span("value"), kind)


def fields_of(text: str) -> Iterator[re.Match[str]]:
    """Each `name=value` in a code, whose line breaks the reading has turned into spaces."""
    if code := _CODE.match(text):
        yield from _FIELD.finditer(text, code.end())
