"""Tells the sides of buttons, fields and badges from the letters that they stand beside.

By its upright edge alone a side is a bracket, and it makes its label's line twice as tall. But
from its two ends, level edges run on above and below the label.
"""

import numpy as np
from numpy.typing import NDArray

from readglass.reader.edges import Boxes
from readglass.reader.runtime import Pixels

_SHORTEST, _TALLEST = 14, 200
_FAINTEST = 8
_LEAST_WIDTH = 1.15
"""In heights, as are the next three. A Chinese character may have a frame too, but a square one."""
_LEAST_PADDING = 0.25
"""A selection, or code in a sentence, has less, and is part of its line."""
_JUST_PAST_THE_CORNER = np.array([0.15, 0.25, 0.35])
_AS_FAR_AS_A_LABEL = np.arange(1, 37) / 12
_ROWS_AROUND = np.arange(-3, 4)[:, np.newaxis]


def split_off_sides(pieces: Boxes, grey: Pixels) -> tuple[Boxes, Boxes]:
    """The other pieces, and a thin wall along the outside of each side."""
    pieces = pieces[np.argsort(pieces[:, 1], kind="stable")]
    x0, y0, x1, y1 = pieces.T
    width, height = x1 - x0, y1 - y0
    tall = np.flatnonzero((height >= _SHORTEST) & (height <= _TALLEST) & (width < 0.7 * height))
    is_frame, walls = np.zeros(len(pieces), bool), []
    for direction in (1, -1):
        starts = tall[_starts_level_edges(pieces[tall], grey, direction)]
        spans = width[starts] + _level_span(pieces[starts], grey, direction)
        is_wide = spans >= _LEAST_WIDTH * height[starts]
        for n, span in zip(starts[is_wide].tolist(), spans[is_wide].tolist(), strict=True):
            near = np.arange(*np.searchsorted(y0, (y0[n] - 2, y1[n] + 2)))
            inset = x0[near] - x0[n] if direction > 0 else x1[n] - x1[near]
            is_inside = (inset > 1) & (inset < span) & (y1[near] <= y1[n] + 2)
            near, inset = near[is_inside], inset[is_inside]
            is_label = (y0[near] > y0[n] + 1) & (y1[near] < y1[n]) & (height[near] > 4)
            if is_label.any() and _is_padded(grey, pieces[n], direction, inset[is_label].min()):
                specks = near[(y1[near] <= y0[n] + 3) | (y0[near] >= y1[n] - 3)]
                is_frame[[n, *specks]] = True
                outside = x0[n] if direction > 0 else x1[n] - 2
                walls.append((outside, y0[n], outside + 2, y1[n]))
    return pieces[~is_frame], np.array(sorted(walls), np.int32).reshape(-1, 4)


def _is_padded(grey: Pixels, side: Boxes, direction: int, padding: int) -> bool:
    """Whether there is bare room before the label. A letter that touches a side is part of it."""
    x0, y0, x1, y1 = side.tolist()
    height, middle = y1 - y0, (y0 + y1) // 2
    if padding < min(_LEAST_PADDING * height, 7):
        return False
    border = 4 + height // 20
    columns = (
        slice(x0 + border, x0 + padding - 1)
        if direction > 0
        else slice(x1 - padding + 1, x1 - border)
    )
    room = grey[middle - height // 8 : middle + height // 8, columns]
    return not room.size or bool(np.ptp(room) < 60)


def _starts_level_edges(pieces: Boxes, grey: Pixels, direction: int) -> NDArray[np.bool_]:
    """Whether an even edge leaves both ends of each piece. This rules out nearly all letters."""
    cuts = _cross_sections(pieces, grey, direction, _JUST_PAST_THE_CORNER)
    contrast, unevenness = np.ptp(cuts[..., 1], axis=1), np.ptp(cuts, axis=3).max(1)
    return np.asarray(((contrast > _FAINTEST) & (unevenness < 0.6 * contrast)).all(0))


def _level_span(pieces: Boxes, grey: Pixels, direction: int) -> NDArray[np.float64]:
    """How far both edges run on."""
    contrast = np.ptp(_cross_sections(pieces, grey, direction, _AS_FAR_AS_A_LABEL), axis=1)
    is_edge = (contrast > 0.4 * contrast[..., 2:3]).all(0)
    steps = np.logical_and.accumulate(is_edge, axis=1).sum(1)
    return np.asarray(steps * _AS_FAR_AS_A_LABEL[0] * (pieces[:, 3] - pieces[:, 1]))


def _cross_sections(
    pieces: Boxes, grey: Pixels, direction: int, distances: NDArray[np.float64]
) -> Pixels:
    """The pixels around the level of each piece's ends, as [end, row, piece, distance]."""
    x0, y0, x1, y1 = pieces.T
    offsets = direction * np.outer(y1 - y0, distances).astype(np.int32)
    columns = ((x1 if direction > 0 else x0 - 1)[:, np.newaxis] + offsets).clip(
        0, grey.shape[1] - 1
    )
    rows = np.array([y0 + _ROWS_AROUND, y1 - 1 + _ROWS_AROUND]).clip(0, len(grey) - 1)
    return np.asarray(grey[rows[..., np.newaxis], columns])
