"""Finding the secrets in one line of text."""

import re
import unicodedata

from readglass.privacy.assignments import by_assignment
from readglass.privacy.context import by_context
from readglass.privacy.payloads import by_form, fields_of
from readglass.privacy.spans import Span, marker, merged
from readglass.privacy.tokens import by_shape
from readglass.privacy.values import is_credential, is_name, is_path, looks_random

# Full-width and curly forms, one for one, so that offsets hold.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；"} | {
    ord(curly): ord(plain) for curly, plain in zip("“”‘’–—─", "\"\"''---", strict=True)
}
_STRAY = re.compile(
    r"(?<=[!-~])[^\x00-\x7f\s•●·…\u3000-\u9fff，；]|[\xc0-\u052f]|(?<=\w{4})[^\x00-\x7f](?=\w{8})",
    re.ASCII,
)
_RUN = re.compile(r"[\w\[\]!{}()+/-]{18,}", re.ASCII)
_PEM = re.compile(
    r"BEGIN[A-Z ]{0,20}PRIVATE ?KEY(?: BLOCK)?[ -]*(?:\\n|\s)*"
    r"(?P<value>(?:[\w+/=]{16,}(?:\\n|\s)*)+(?:[\w+/=]+(?=(?:\\n|\s)*-+END))?)"
)
_EMPHASIS = re.compile(r"(?<![!-~])(\*\*?)([^\s*].{0,200}?)\1(?!\*)")
_FRAGMENT = re.compile(
    r"[^\s\"'`,;&<>()\[\]{}@\\]{1,2}(?=[\w-]{4})| {0,3}[\w|+/.-]+=*(?![\w=:@])", re.ASCII
)


def plain(text: str) -> str:
    """`text`, character for character, with ASCII for wide forms and for misread letters."""
    if not text.isascii():
        text = _STRAY.sub(_nearest_letter, text.translate(_PLAIN))
    return _RUN.sub(_mended, text)


def _mended(run: re.Match[str]) -> str:
    """A lone bracket or bang in the middle of a key is a misread J, l or I."""
    mended, count = re.subn(r"(?<=\w)[][!{})](?=\w)", "l", run[0])
    lone = count == len(re.findall(r"[][!{}()]", run[0])) == 1
    return mended if lone and looks_random(mended) else run[0]


def _nearest_letter(stray: re.Match[str]) -> str:
    base = unicodedata.normalize("NFKD", stray[0])[0]
    return base if base.isascii() and base.isalnum() else "x"


def find_in_text(text: str) -> list[Span]:
    text = plain(text)
    spans = [*_by_cue(text), *by_shape(text), *_in_pem(text)]
    if (prose := _without_markdown(text)) != text:
        # Here a label is as often followed by a word about its field: **Password:** Masked.
        spans += [s for s in _by_cue(prose) if is_credential(prose[s.start : s.end], s.kind)]
    for field in fields_of(text):
        spans += [span.shifted(field.start()) for span in _by_cue(field[0])]
    return merged([*by_form(text), *(with_fragments(text, span) for span in spans)])


def _by_cue(text: str) -> list[Span]:
    return [*by_assignment(text), *by_context(text)]


def _in_pem(text: str) -> list[Span]:
    return [Span(*match.span("value"), "private key") for match in _PEM.finditer(text)]


def _without_markdown(text: str) -> str:
    """`text`, character for character, without the marks that part a label from its value.

    Vision models answer in Markdown, and people write it.
    """
    if text.lstrip().startswith("|"):
        text = text.replace(" | ", "   ")
    text = _EMPHASIS.sub(lambda match: match[2].center(len(match[0])), text)
    return text.replace("`", '"')


def with_fragments(text: str, span: Span) -> Span:
    """`span` with what follows it, where a misread space or character has split one secret."""
    end = span.end
    while match := _FRAGMENT.match(text, end):
        piece = match[0].strip()
        broken = match[0][0] != " " and span.kind != "password"
        last = match.end() == len(text) and re.search(r"^\w*(\d|[a-z][A-Z])\w*=*$", piece)
        ordinary = is_name(piece) or is_path(piece) or (span.kind == "password" and len(piece) > 24)
        # Past a wide gap, a hash or an id is the next column.
        ordinary |= match[0].startswith("  ") and bool(re.fullmatch(r"[\da-f-]{7,}", piece))
        if not broken and (ordinary or not (last or looks_random(piece))):
            break
        end = match.end()
    return span._replace(end=end)


def mask_text(text: str) -> tuple[str, tuple[str, ...]]:
    """`text` with a marker in the place of each secret, and the kinds of those."""
    spans = _in_pem(text)
    for line in re.finditer(".+", text):
        spans += [span.shifted(line.start()) for span in find_in_text(line[0])]
    spans = merged(spans)
    for start, end, kind in reversed(spans):
        text = text[:start] + marker(kind) + text[end:]
    return text, tuple(span.kind for span in spans)
