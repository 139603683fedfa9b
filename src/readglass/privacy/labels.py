"""Secrets in the cell beside their label, or on the line or in the column under it."""

import re
from collections.abc import Iterator

from readglass.privacy import names, values
from readglass.privacy.detect import find_in_text, with_fragments
from readglass.privacy.grid import Grid, Part, Secret
from readglass.privacy.spans import Span

_VALUE = re.compile(r"""(?:value: |[:=] ?)?["']?(?P<value>[!#-&(-~]+?)["',;]*(?= |$)""")
_BUTTONS = re.compile(r"""["',;]*( (Copy|Show|Hide|复制|\S))*""")


def labelled_secrets(grid: Grid) -> Iterator[Secret]:
    for index, text in enumerate(grid.texts):
        beside = grid.beside(index)
        if beside is not None:
            yield from _across_a_gap(grid, index, beside)
        if not (kind := _kind(text)):
            continue
        if beside is not None and (secret := _value_in(grid, beside, kind)):
            yield secret
            continue
        below = grid.below(index, rows=3)
        while below is not None and (secret := _value_in(grid, below, kind)):
            yield secret
            below = grid.below(below, rows=3) if grid.row(index) else None


def _kind(text: str) -> str | None:
    label = re.sub(r"( is|是|为)?[ :=*\"'(\\|>]*$", "", text[-80:])
    last = label.rpartition(" ")[2]
    if last.lower() == "bearer":
        return "token"
    # A bare "Key" heads the names in a table. The rest are the ends of paths, code or PEM edges.
    if label.lower() == "key" or re.search(r"[/\\=]\w|[]}-]$", last) or " = " in label:
        return None
    return names.kind_of_name(label) or names.kind_of_misread_name(label)


def _across_a_gap(grid: Grid, index: int, beside: int) -> Iterator[Secret]:
    """An assignment that alignment has spread over two cells."""
    head, tail = f"{grid.texts[index]} ", grid.texts[beside]
    if head.endswith((": ", "= ")) or tail.startswith((":", "=")):
        for start, end, kind in find_in_text(head + tail):
            if start >= len(head):
                yield Secret(kind, (Part(beside, start - len(head), end - len(head)),))


def _value_in(grid: Grid, index: int, kind: str) -> Secret | None:
    """The line's secret, if the line is a value and no more."""
    text = grid.texts[index]
    match = _VALUE.match(text)
    if not match or re.match(r"[A-Za-z_.-]+ ?(=[^=]|: |:$)", match["value"] + text[match.end() :]):
        return None
    if re.match(r"[A-Z]?[a-z]{3,} ", text[match.start("value") :]):
        return None
    start, end, _ = with_fragments(text, Span(*match.span("value"), kind))
    value = text[start:end].replace(" ", "")
    if values.is_placeholder(value) or not _BUTTONS.fullmatch(text, end):
        return None
    return Secret(kind, (Part(index, start, end),)) if values.is_credential(value, kind) else None
