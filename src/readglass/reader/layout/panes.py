"""Cuts a screen into panes and columns, without cutting through the rows of a table or listing."""

from collections.abc import Iterator
from dataclasses import dataclass

from readglass.reader.layout import beside, stacked
from readglass.reader.layout.region import Region
from readglass.reader.layout.rows import Span
from readglass.reader.phrase import Phrase
from readglass.reader.rules import Rules


@dataclass
class Pane:
    phrases: list[Phrase]
    gaps: list[Span]
    """Upright strips with no text in them, which its rows run across."""
    is_ruled: bool
    """Whether borders stand between its columns."""


def split(phrases: list[Phrase], rules: Rules) -> Iterator[Pane]:
    """The panes in reading order."""
    waiting = [Region(phrases, rules)] if phrases else []
    while waiting:
        region = waiting.pop()
        parts = stacked.at_rules(region) or beside.cut(region) or stacked.cut(region)
        if len(parts) > 1:
            waiting += (Region(part, region.rules) for part in reversed(parts))
        else:
            yield Pane(region.phrases, region.gaps, _is_ruled(region))


def _is_ruled(region: Region) -> bool:
    walls = sum(map(region.is_walled, region.gaps))
    # An editor's indent guides stand between columns too, but those columns are mostly empty.
    return walls >= max(2, 0.7 * len(region.gaps)) and all(
        len(column) >= 0.5 * len(region.bands) for column in region.columns
    )
