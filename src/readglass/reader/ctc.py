"""From a recogniser's frames to glyphs."""

import numpy as np

from readglass.reader.phrase import FOREIGN, ICON, Glyph, trimmed
from readglass.reader.runtime import Floats

_RIVAL = 0.08
"""Touching glyphs that give each other this much probability are two views of one character."""


def decode(frames: Floats, classes: list[str], left: float, frame_width: float) -> list[Glyph]:
    """The likeliest class of each frame, with repeats and blanks (class 0) dropped."""
    best = frames.argmax(1)
    starts = np.flatnonzero(np.concatenate(([True], best[1:] != best[:-1])))
    ends = np.concatenate((starts[1:], [len(best)]))
    peaks = np.maximum.reduceat(frames[np.arange(len(best)), best], starts)
    emitted = best[starts] != 0
    starts, ends, peaks = starts[emitted], ends[emitted], peaks[emitted]
    labels = best[starts]
    rivalry = np.maximum(frames[starts[1:], labels[:-1]], frames[ends[:-1] - 1, labels[1:]])
    is_rival = np.concatenate(([False], (starts[1:] == ends[:-1]) & (rivalry > _RIVAL)))

    runs: list[tuple[int, int, int, float]] = []
    columns = (labels, starts, ends, peaks, is_rival)
    for label, start, end, peak, rival in zip(*(c.tolist() for c in columns), strict=False):
        if rival and not {classes[label], classes[runs[-1][0]]} & {" ", ICON, FOREIGN}:
            start = runs.pop()[1]
            votes = frames[start:end, 1:].sum(0)
            label, peak = int(votes.argmax()) + 1, float(votes.max() / votes.sum())
        elif classes[label] == " " and runs and runs[-1][0] == label:
            continue
        runs.append((label, start, end, peak))
    half = frame_width / 2
    return trimmed(
        [
            Glyph(classes[label], left + (start + end) * half, peak, (end - start) * half)
            for label, start, end, peak in runs
        ]
    )
