"""Blocks of laid-out lines, and how they are written as text."""

from collections.abc import Sequence
from dataclasses import dataclass

from readglass.reader.line import Line


@dataclass(frozen=True)
class Block:
    rows: tuple[tuple[int, ...], ...]


def render(blocks: Sequence[Block], lines: Sequence[Line]) -> str:
    return "\n".join("  ".join(lines[i].text for i in row) for b in blocks for row in b.rows)


def annotate(blocks: Sequence[Block], lines: Sequence[Line]) -> str:
    return render(blocks, lines)
