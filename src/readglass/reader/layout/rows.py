"""What every kind of block needs: rows, gaps, and a place to number its lines."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from statistics import median

from readglass.reader.line import Line
from readglass.reader.phrase import Phrase

Span = tuple[int, int]


class Sheet:
    """The reading's lines, numbered as they are laid out."""

    def __init__(self) -> None:
        self.lines: list[Line] = []

    def add(self, phrase: Phrase) -> int:
        self.lines.append(phrase.to_line())
        return len(self.lines) - 1


def usual_height(phrases: Iterable[Phrase]) -> float:
    phrases = list(phrases)
    words = [phrase.height for phrase in phrases if len(phrase.glyphs) > 3]
    return median(words or [phrase.height for phrase in phrases])


def is_mono(phrases: Iterable[Phrase]) -> bool:
    """Short phrases, numbers and Chinese look the same in any font, so they have no say."""
    votes = total = 0.0
    for phrase in phrases:
        if len(phrase.glyphs) > 3:
            weight = phrase.latin_letters + 0.1 * any(map(str.isdigit, phrase.text))
            votes, total = votes + weight * phrase.mono, total + weight
    return votes > 0.75 * total


def font_of(phrases: Iterable[Phrase]) -> bool | None:
    """Whether they are monospace, or None if they are too short to tell."""
    telling = [p for p in phrases if p.latin_letters > (3 if abs(p.mono - 0.5) > 0.4 else 8)]
    return is_mono(telling) if telling else None


def into_rows(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """Top to bottom, and each row from left to right."""
    rows: list[list[Phrase]] = []
    leader = None
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle):
        if leader and phrase.middle - leader.middle < 0.55 * max(phrase.height, leader.height):
            rows[-1].append(phrase)
            leader = max(leader, phrase, key=lambda phrase: len(phrase.glyphs))
        else:
            rows.append([phrase])
            leader = phrase
    return [sorted(row, key=lambda phrase: phrase.box[0]) for row in rows]


def row_middle(row: Sequence[Phrase]) -> float:
    return max(row, key=lambda phrase: len(phrase.glyphs)).middle


def merged(spans: Iterable[Span], least_gap: float) -> list[Span]:
    """The spans in order, with those joined that are less than `least_gap` apart."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] < least_gap:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def spans_of(phrases: Iterable[Phrase]) -> list[Span]:
    """The stretches from left to right that have text in them."""
    spans = []
    for phrase in phrases:
        x0, _, x1, _ = phrase.box
        slack = min(phrase.height // 5, (x1 - x0) // 3)  # A box may take in a border's edge.
        spans.append((x0 + slack, x1 - slack))
    return merged(spans, 3)


def into_columns(phrases: Iterable[Phrase], gaps: list[Span]) -> list[list[Phrase]]:
    columns: list[list[Phrase]] = [[] for _ in range(len(gaps) + 1)]
    ends = [end for _, end in gaps]
    for phrase in phrases:
        columns[bisect(ends, (phrase.box[0] + phrase.box[2]) / 2)].append(phrase)
    return columns


def into_bands(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """Groups that a level cut can part, top to bottom. Lines may touch by a little."""
    bands: list[list[Phrase]] = []
    bottom = 0.0
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle - 0.35 * phrase.height):
        if not bands or phrase.middle - 0.35 * phrase.height >= bottom:
            bands.append([])
            bottom = phrase.middle
        bands[-1].append(phrase)
        bottom = max(bottom, phrase.middle + 0.35 * phrase.height)

    joined: list[list[Phrase]] = []
    for band in bands:
        if len(joined) > 1 and _is_centred_beside(joined[-1], joined[-2], band):
            joined[-2:] = [joined[-2] + joined[-1] + band]
        else:
            joined.append(band)
    return joined


def _is_centred_beside(band: list[Phrase], above: list[Phrase], below: list[Phrase]) -> bool:
    """Whether `band` stands halfway down the two lines of a cell that wraps beside it."""
    top, middle, bottom = above[-1].middle, band[0].middle, below[0].middle
    height = max(above[-1].height, below[0].height)
    if bottom - top > 2.2 * height or abs(top + bottom - 2 * middle) > 0.5 * height:
        return False
    own, others = spans_of(band), spans_of(above[-1:] + below)
    return len(merged(own + others, 3)) == len(own) + len(others)
