"""Cutting a mask of pixels into the things that it shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from readglass.geometry import Box, shifted
from readglass.inspect.diff.frame import STILL, Frame, Offset
from readglass.inspect.ink import (
    Pixels,
    any_above,
    cut,
    size_of,
    spread,
)
from readglass.reader.line import Line

MOST_SHAPES = 400

_FLOOD = 8 | 255 << 8 | cv2.FLOODFILL_MASK_ONLY  # Eight neighbours, marked with 255.


@dataclass(eq=False)
class Shape:
    """Edges that hang together."""

    box: Box
    edges: Pixels = field(repr=False)
    """A mask of the box's size."""
    is_touched: bool
    """Whether the other image differs there."""

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.edges)


def shapes_in(frame: Frame, rgb: Pixels, lines: Sequence[Line]) -> list[Shape]:
    if frame.noise:
        strength = spread(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 3)
        beside = cv2.convertScaleAbs(cv2.dilate(strength, square(11)), alpha=0.3)
        edges = cv2.compare(strength, np.maximum(beside, 8 + frame.noise // 2), cv2.CMP_GT)
    else:
        edges = any_above(spread(rgb, 3), 5)
    shapes = []
    for box, own in blobs(without_text(edges, lines, frame.halo), 3):
        is_touched = bool((frame.differing(box) & own).any())
        # An edge shows on the pixel before it too, but for at the border of the image.
        x0, y0, x1, y1 = box
        width, height = frame.size
        tight = (x0 + (x0 > 0), y0 + (y0 > 0), x1 - (x1 < width), y1 - (y1 < height))
        if tight[0] < tight[2] and tight[1] < tight[3]:
            box, own = tight, cut(own, shifted(tight, -x0, -y0))
        if own.any():
            shapes.append(Shape(box, own, is_touched))
    return shapes


def blobs(mask: Pixels, gap: int) -> Iterator[tuple[Box, Pixels]]:
    """Each set of pixels with no gap of `gap` in it: its box and its own part of `mask`."""
    x, y, width, height = cv2.boundingRect(mask)
    if not width:
        return
    mask = mask[y : y + height, x : x + width]
    while True:
        joined = cv2.dilate(mask, square(gap))
        outlines, links = cv2.findContours(joined, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        outer = np.flatnonzero(links[0, :, 3] < 0).tolist()
        if len(outer) <= 5 * MOST_SHAPES:
            break
        gap = 2 * gap + 1
    for outline in (outlines[number] for number in outer):
        left, top, wide, tall = cv2.boundingRect(outline)
        part = np.s_[top : top + tall, left : left + wide]
        seed, reached = (
            (outline[0, 0] - (left, top)).tolist(),
            np.zeros((tall + 2, wide + 2), np.uint8),
        )
        cv2.floodFill(joined[part], reached, seed, (0,), flags=_FLOOD)
        own = cv2.min(mask[part], reached[1:-1, 1:-1])
        dx, dy, wide, tall = cv2.boundingRect(own)
        box = shifted((dx, dy, dx + wide, dy + tall), x + left, y + top)
        yield box, own[dy : dy + tall, dx : dx + wide]


def without_text(
    mask: Pixels, lines: Sequence[Line], margin: int, origin: Offset = STILL
) -> Pixels:
    for line in lines:
        cut(mask, shifted(line.box, -origin[0], -origin[1]), margin)[:] = 0
    return mask


def square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def is_thin(box: Box) -> bool:
    short, long = sorted((box[2] - box[0], box[3] - box[1]))
    return short <= 3 and long > 40
