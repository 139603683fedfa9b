"""Finding the secrets in one line of text."""

import re

from readglass.privacy.context import by_context
from readglass.privacy.spans import Span, marker, merged
from readglass.privacy.tokens import by_shape
from readglass.privacy.values import is_name, looks_random

# Full-width and curly forms, one for one, so that offsets hold.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；"} | {
    ord(curly): ord(plain) for curly, plain in zip("“”‘’–—", "\"\"''--", strict=True)
}
_PEM = re.compile(
    r"BEGIN[A-Z ]{0,20}PRIVATE ?KEY(?: BLOCK)?[ -]*(?:\\n|\s)*"
    r"(?P<value>(?:[\w+/=]{16,}(?:\\n|\s)*)+(?:[\w+/=]+(?=(?:\\n|\s)*-+END))?)"
)
_FRAGMENT = re.compile(
    r"[^\s\"'`,;&<>()\[\]{}@\\]{1,2}(?=[\w-]{4})| ?[\w|+/.-]+=*(?![\w=:@])", re.ASCII
)


def find_in_text(text: str) -> list[Span]:
    text = text.translate(_PLAIN)
    spans = [*by_context(text), *by_shape(text)]
    spans += [Span(*match.span("value"), "private key") for match in _PEM.finditer(text)]
    return merged(_with_fragments(text, span) for span in spans)


def _with_fragments(text: str, span: Span) -> Span:
    """`span` with what follows it, where a misread space or character has split one secret."""
    end = span.end
    while match := _FRAGMENT.match(text, end):
        piece = match[0].strip()
        broken = match[0][0] != " " and span.kind != "password"
        last = match.end() == len(text) and re.search(r"\d|[a-z][A-Z]|^[A-Z]+$", piece)
        if not (broken or looks_random(piece) or (last and not is_name(piece))):
            break
        end = match.end()
    return span._replace(end=end)


def mask_text(text: str) -> tuple[str, tuple[str, ...]]:
    """`text` with a marker in the place of each secret, and the kinds of those."""
    spans = [Span(*match.span("value"), "private key") for match in _PEM.finditer(text)]
    for line in re.finditer(".+", text):
        found = find_in_text(line[0])
        spans += [Span(s.start + line.start(), s.end + line.start(), s.kind) for s in found]
    spans = merged(spans)
    for start, end, kind in reversed(spans):
        text = text[:start] + marker(kind) + text[end:]
    return text, tuple(span.kind for span in spans)
