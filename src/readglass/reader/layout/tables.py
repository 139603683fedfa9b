"""Rows that run across columns."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from readglass.reader.blocks import Block, Row
from readglass.reader.layout.prose import flow_blocks
from readglass.reader.layout.rows import (
    Sheet,
    Span,
    into_bands,
    into_columns,
    into_rows,
    usual_height,
)
from readglass.reader.phrase import Phrase

_LIST_MARKER = re.compile(r"\W|\w{1,2}[.)]")

Cells = list[list[Phrase]]


def table_blocks(phrases: list[Phrase], gaps: list[Span], sheet: Sheet) -> Iterator[Block]:
    """A table, with its title and footer as text; or just text, if it is too sparse for one."""
    rows = _unwrapped([into_columns(band, gaps) for band in _bands(phrases)], usual_height(phrases))
    full = [n for n, row in enumerate(rows) if sum(map(bool, row)) > 1]
    is_list = len(gaps) == 1 and all(_LIST_MARKER.fullmatch(p.text) for row in rows for p in row[0])
    if is_list or len(full) < (3 if len(gaps) == 1 else 2) or len(full) < 0.5 * len(rows):
        yield from flow_blocks(phrases, sheet)
        return
    start, end = full[0], full[-1] + 1
    yield from flow_blocks(_phrases(rows[:start]), sheet)
    used = [n for n in range(len(gaps) + 1) if any(row[n] for row in rows[start:end])]
    yield Block("table", tuple(_row([row[n] for n in used], sheet) for row in rows[start:end]))
    yield from flow_blocks(_phrases(rows[end:]), sheet)


def _bands(phrases: list[Phrase]) -> list[list[Phrase]]:
    """A band holds a cell's wrapped lines if its neighbour is centred on them."""
    bands = []
    for band in into_bands(phrases):
        rows = into_rows(band)
        bands += [band] if len(rows) <= 5 else rows
    return bands


def _phrases(rows: list[Cells]) -> list[Phrase]:
    return [phrase for row in rows for cell in row for phrase in cell]


def _row(cells: Cells, sheet: Sheet) -> Row:
    return Row(tuple(tuple(sheet.add(p) for row in into_rows(cell) for p in row) for cell in cells))


def _unwrapped(rows: list[Cells], height: float) -> list[Cells]:
    """Join the lines of cells that wrap: they stand closer than rows do, and leave cells empty."""
    middles = [[phrase.middle for cell in row for phrase in cell] for row in rows]
    steps = [min(b) - max(a) for a, b in pairwise(middles)]
    counts = [sum(map(bool, row)) for row in rows]
    most = max(counts)
    between_full = [step for step, count in zip(steps, counts[1:], strict=True) if count == most]
    usual = median(between_full) if between_full else 0
    joined, filled = rows[:1], counts[0]
    for row, step, count in zip(rows[1:], steps, counts[1:], strict=True):
        is_close = step < min(0.85 * usual, 2 * height)
        if is_close and min(count, filled) < most:
            joined[-1] = [above + below for above, below in zip(joined[-1], row, strict=True)]
        else:
            joined.append(row)
        filled = count
    return joined
