"""Telling a capture at another pixel ratio from a window of another size."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import cv2

from readglass.geometry import scaled
from readglass.inspect.ink import Pixels, size_of
from readglass.reader.line import Line

_DENSITIES = (1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4)
_USUAL = sorted({ratio for density in _DENSITIES for ratio in (density, 1 / density)})


def scale_between(old: Pixels, new: Pixels, before: Sequence[Line], after: Sequence[Line]) -> float:
    """How many times larger `new` draws the same thing."""
    (old_width, old_height), (new_width, new_height) = size_of(old), size_of(new)
    if old_width == new_width:
        return 1
    by_width = new_width / old_width
    ratios = [
        (b.box[2] - b.box[0]) / max(a.box[2] - a.box[0], 1)
        for a, b in twins(before, after)
        if len(a.text) >= 4
    ]
    if ratios:
        by_text = median(ratios)
        if abs(by_text - 1) < min(abs(by_text / by_width - 1), 0.08) or abs(by_width - 1) < 0.03:
            return 1
        # Not the median: a box that took in the button around its text is far too wide.
        if sum(abs(ratio / by_width - 1) < 0.08 for ratio in ratios) >= len(ratios) / 4:
            return by_width
        usual = min(_USUAL, key=lambda ratio: abs(by_text / ratio - 1))
        return usual if abs(by_text / usual - 1) < 0.06 else by_text
    is_in_proportion = abs(new_height - old_height * by_width) <= max(by_width, 1)
    lead = 1.05 if is_in_proportion else 0.7
    return by_width if _mismatch(old, new, by_width) <= lead * _mismatch(old, new, 1) else 1


def twins(before: Sequence[Line], after: Sequence[Line]) -> Iterator[tuple[Line, Line]]:
    """The lines whose text stands exactly once in each image."""
    old, new = (Counter(line.text for line in lines) for lines in (before, after))
    once = {line.text: line for line in before if old[line.text] == new[line.text] == 1}
    return ((once[line.text], line) for line in after if line.text in once)


def _mismatch(old: Pixels, new: Pixels, scale: float) -> float:
    zoom = min(256 / max(new.shape[:2]), 1 / scale, 1)
    a, b = shrunk(old, zoom * scale), shrunk(new, zoom)
    height, width = min(len(a), len(b)), min(a.shape[1], b.shape[1])
    return float(cv2.absdiff(a[:height, :width], b[:height, :width]).mean())


def shrunk(rgb: Pixels, zoom: float) -> Pixels:
    if zoom == 1:
        return rgb
    width, height = (max(round(side * zoom), 1) for side in size_of(rgb))
    return cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA)


def shrunk_line(line: Line, zoom: float) -> Line:
    if zoom == 1:
        return line
    return replace(line, box=scaled(line.box, zoom), edges=tuple(int(x * zoom) for x in line.edges))
