"""Mends the straight strokes that upright edges alone leave in pieces."""

import numpy as np

from readglass.reader.edges import Boxes
from readglass.reader.runtime import Pixels

_FAINTEST_STROKE = 28


def along_strokes(marks: Boxes, grey: Pixels, line_height: float) -> Boxes:
    """Stretch marks over the dashes and underscores that they are the ends of, from left to right.

    The ends of anything longer, such as a rule or an underline, are dropped.
    """
    longest = min(round(4 * line_height), 120)
    x0, y0, x1, y1 = marks.T[:, :, np.newaxis]
    height, width = grey.shape
    columns = np.clip((x0 + x1) // 2 + np.arange(-longest, longest + 1), 0, width - 1)
    stroke = grey[(y0 + y1) // 2, columns].astype(np.int16)
    above, below = (
        grey[np.maximum(y0 - 2, 0), columns],
        grey[np.minimum(y1 + 1, height - 1), columns],
    )
    # The mark itself may be a pixel past the stroke's end.
    is_stroke = np.minimum(np.abs(stroke - above), np.abs(stroke - below)) > _FAINTEST_STROKE
    is_stroke[:, longest - 1 : longest + 2] = True
    left = np.logical_and.accumulate(is_stroke[:, longest::-1], axis=1).sum(1) - 1
    right = np.logical_and.accumulate(is_stroke[:, longest:], axis=1).sum(1)
    stretched = marks.copy()
    stretched[:, 0] = np.minimum(marks[:, 0], columns[:, longest] - left).clip(0)
    stretched[:, 2] = np.maximum(marks[:, 2], columns[:, longest] + right).clip(0, width)
    stretched = stretched[np.abs(stretched - marks).sum(1) < longest - 2]
    ordered: Boxes = stretched[np.argsort(stretched[:, 0], kind="stable")]
    return ordered


def across_crossings(pieces: Boxes, grey: Pixels, letter_height: float) -> Boxes:
    """Join the parts of an upright rule that level rules cross. Apart, they pass for letters."""
    is_bar = (pieces[:, 2] - pieces[:, 0] <= 5) & (
        pieces[:, 3] - pieces[:, 1] > 1.25 * letter_height
    )
    joined: list[list[int]] = []
    for x0, y0, x1, y1 in sorted(pieces[is_bar].tolist()):
        if joined and joined[-1][0] == x0 and 0 <= y0 - joined[-1][3] <= 4:
            rows = grey[joined[-1][3] - 2 : y0 + 2, max(x0 - 2, 0) : x1 + 2].astype(np.int16)
            # A crossing is unlike the background beside the rule; a mere gap is like it.
            if np.abs(rows[2:-2, 0] - rows[0, 0]).min(initial=255) > 10:
                joined[-1][3] = y1
                continue
        joined.append([x0, y0, x1, y1])
    return np.concatenate([pieces[~is_bar], np.array(joined, np.int32).reshape(-1, 4)])
