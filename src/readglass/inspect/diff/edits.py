"""What happened to one thing, and the lines that tell where the things around it went."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from readglass.geometry import Box, union
from readglass.inspect.diff.frame import STILL, Offset
from readglass.inspect.ink import Rgb, hex_of
from readglass.reader.line import Line
from readglass.results import ChangeKind


@dataclass(frozen=True)
class Recolouring:
    part: str
    old: Rgb
    new: Rgb

    def __str__(self) -> str:
        return f"{self.part} changed from {hex_of(self.old)} to {hex_of(self.new)}"


@dataclass(eq=False)
class Edit:
    kind: ChangeKind
    before: Box | None
    after: Box | None
    offset: Offset = STILL
    colours: list[Recolouring] = field(default_factory=list)
    old_lines: list[Line] = field(default_factory=list)
    new_lines: list[Line] = field(default_factory=list)
    detail: str = ""
    """Better words for a change of style or shape."""
    pushes: Offset = STILL
    """How far it has moved what follows it."""
    is_pushed: bool = False
    """Whether its offset is another edit's doing."""

    @property
    def box(self) -> Box:
        if self.is_pushed and self.after:
            return self.after
        return union(box for box in (self.before, self.after) if box)

    @property
    def is_text(self) -> bool:
        return bool(self.old_lines or self.new_lines)

    def described(self, zoom: float) -> str:
        """`zoom` turns the frame's pixels into the second image's."""
        parts = [self._what(zoom)] if self.kind not in ("moved", "color") else []
        parts += map(str, self.colours[:3])
        if self.offset != STILL and not self.is_pushed:
            parts.append(f"moved {_way(self.offset, zoom)}")
        if self.pushes != STILL:
            parts.append(f"what follows moved {_way(self.pushes, zoom)}")
        return "; ".join(parts)

    def _what(self, zoom: float) -> str:
        if self.kind == "resized" and self.before and self.after:
            old, new = (
                f"{round((x1 - x0) * zoom)}x{round((y1 - y0) * zoom)}"
                for x0, y0, x1, y1 in (self.before, self.after)
            )
            if not self.new_lines:
                return f"resized from {old} to {new} px"
            wider = (self.after[2] - self.after[0]) / max(self.before[2] - self.before[0], 1) - 1
            return f"text size, weight or font changed: {old} to {new} px, {wider:+.0%} in width"
        if self.kind == "changed" and self.is_text:
            return f"text style changed: {self.detail}" if self.detail else "text style changed"
        if self.detail:
            return self.detail
        return {"text": "text changed", "changed": "shape or picture changed"}.get(
            self.kind, self.kind
        )


def _way(offset: Offset, zoom: float) -> str:
    names = (("left", "right"), ("up", "down"))
    steps = zip(offset, names, strict=True)
    return " and ".join(f"{round(abs(d) * zoom)} px {name[d > 0]}" for d, name in steps if d)


class Anchors:
    """Lines of the same text in both images. Whatever is near one probably went with it."""

    def __init__(self, boxes: Sequence[Box], offsets: Sequence[Offset]) -> None:
        self.boxes = np.array(boxes, np.int64).reshape(-1, 4)
        """In the new image."""
        self.offsets = np.array(offsets, np.int64).reshape(-1, 2)
        self.moves = self.offsets.copy()
        """The same without the drift that comes of drawing at another scale."""
        self._old_boxes = self.boxes - np.tile(self.offsets, 2)

    def nearest(self, box: Box, *, old: bool = False, count: int = 4) -> list[int]:
        """By their gap from `box`. Things on one row go together more than those in a column."""
        boxes = self._old_boxes if old else self.boxes
        gaps = np.maximum(np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]), 0)
        order = np.argsort(gaps[:, 0] / 6 + gaps[:, 1], kind="stable")
        return [int(number) for number in order[:count]]

    def around(self, box: Box, *, old: bool = False) -> list[Offset]:
        """The likely offsets of what is at `box`, the likeliest first."""
        near = self.offsets[self.nearest(box, old=old)].tolist()
        return list(dict.fromkeys([*((dx, dy) for dx, dy in near), STILL]))

    def move_of(self, box: Box, offset: Offset, slack: int) -> Offset:
        """What is left of `offset` once it is rounded to a neighbour's, drift and all."""
        if not slack:
            return offset
        if is_near(offset, STILL, slack):
            return STILL
        for number in self.nearest(box):
            if is_near(offset, self.offsets[number].tolist(), slack):
                dx, dy = self.moves[number].tolist()
                return dx, dy
        return offset

    def any_in(self, box: Box, *, old: bool = False) -> bool:
        return bool(_meets(self._old_boxes if old else self.boxes, box).any())

    def all_stayed(self, box: Box) -> bool:
        return not self.moves[_meets(self._old_boxes, box) | _meets(self.boxes, box)].any()

    def any_between(self, a: Box, b: Box, unless: Offset | None = None, old: bool = False) -> bool:
        """Whether a box around `a` and `b` would take in a line that is in neither."""
        boxes = self._old_boxes if old else self.boxes
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2
        whole, *parts = (
            ((middles >= box[:2]) & (middles < box[2:])).all(1) for box in (union([a, b]), a, b)
        )
        if unless:
            whole &= (self.moves != unless).any(1)
        return bool((whole & ~parts[0] & ~parts[1]).any())


def _meets(boxes: NDArray[np.int64], box: Box) -> NDArray[np.bool_]:
    return np.asarray(((boxes[:, :2] < box[2:]) & (boxes[:, 2:] > box[:2])).all(1))


def corner_offset(old: Box, new: Box) -> Offset:
    return new[0] - old[0], new[1] - old[1]


def is_near(a: Sequence[int], b: Sequence[int], slack: int) -> bool:
    """Letters are wider or narrower when drawn anew, so more slack is given across than down."""
    return abs(a[0] - b[0]) <= 2 * slack and abs(a[1] - b[1]) <= slack
