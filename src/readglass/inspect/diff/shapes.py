"""Pairing what is not text: boxes, rules, icons and pictures, and the fills between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from readglass.geometry import Box, area, overlap_area, overlaps, padded, shifted, union
from readglass.inspect.diff.edits import Anchors, Edit, Recolouring, is_near
from readglass.inspect.diff.frame import STILL, Frame, Offset
from readglass.inspect.ink import (
    Pixels,
    above,
    commonest,
    cut,
    distance,
    packed,
    size_of,
    spread,
    strongest_channel,
    unpacked,
)
from readglass.reader.line import Line

_MOST_SHAPES = 400
_MOST_TRIES = 4
_SAMPLES = 400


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


def compare_shapes(
    frame: Frame,
    before: Sequence[Line],
    after: Sequence[Line],
    anchors: Anchors,
    text_edits: Sequence[Edit],
) -> list[Edit]:
    lines = [*before, *after]
    if not _without_text(frame.changed.copy(), lines, 1).any():
        return []
    changed = _without_text(frame.changed.copy(), lines, frame.halo)
    old = _shapes(frame, frame.old, before, changed)
    new = _shapes(frame, frame.new, after, changed)
    comparison = _Comparison(frame, anchors, before, after)
    moved, old_left, new_left = comparison.same_shapes(old, new)
    edits = [*moved, *comparison.other_shapes(old_left, new_left)]
    edits += _fills(frame, changed, [*text_edits, *edits], anchors)
    if not frame.redrawn:
        edits += _the_rest(frame, lines, [*text_edits, *edits])
    return edits


def _without_text(
    mask: Pixels, lines: Sequence[Line], margin: int, origin: Offset = STILL
) -> Pixels:
    for line in lines:
        cut(mask, shifted(line.box, -origin[0], -origin[1]), margin)[:] = 0
    return mask


def _square(side: int) -> Pixels:
    return np.ones((side, side), np.uint8)


def _blobs(mask: Pixels, gap: int) -> Iterator[tuple[Box, Pixels]]:
    """Each set of pixels with no gap of `gap` in it: its box and its own part of `mask`."""
    x, y, width, height = cv2.boundingRect(mask)
    if not width:
        return
    mask = mask[y : y + height, x : x + width]
    while True:
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask, _square(gap)))
        if count <= 5 * _MOST_SHAPES:
            break
        gap = 2 * gap + 1
    for label, (left, top, wide, tall, _) in enumerate(stats[1:].tolist(), 1):
        part = np.s_[top : top + tall, left : left + wide]
        own = mask[part] * (labels[part] == label)
        dx, dy, wide, tall = cv2.boundingRect(own)
        box = shifted((dx, dy, dx + wide, dy + tall), x + left, y + top)
        yield box, own[dy : dy + tall, dx : dx + wide]


def _shapes(frame: Frame, rgb: Pixels, lines: Sequence[Line], changed: Pixels) -> list[Shape]:
    if frame.noise:
        strength = spread(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 3)
        beside = cv2.convertScaleAbs(cv2.dilate(strength, _square(11)), alpha=0.3)
        edges = cv2.compare(strength, np.maximum(beside, 8 + frame.noise // 2), cv2.CMP_GT)
    else:
        edges = above(strongest_channel(spread(rgb, 3)), 5)
    shapes = []
    for box, own in _blobs(_without_text(edges, lines, frame.halo), 3):
        # An edge shows on the pixel before it too, but for at the border of the image.
        x0, y0, x1, y1 = box
        width, height = frame.size
        tight = (x0 + (x0 > 0), y0 + (y0 > 0), x1 - (x1 < width), y1 - (y1 < height))
        if tight[0] < tight[2] and tight[1] < tight[3]:
            box, own = tight, cut(own, shifted(tight, -x0, -y0))
        if own.any():
            shapes.append(Shape(box, own, bool((cut(changed, box) & own).any())))
    return shapes


@dataclass(frozen=True)
class _Comparison:
    frame: Frame
    anchors: Anchors
    before: Sequence[Line]
    after: Sequence[Line]

    def same_shapes(
        self, old: list[Shape], new: list[Shape]
    ) -> tuple[list[Edit], list[Shape], list[Shape]]:
        """The shapes that only moved, and those of each image that have no equal."""
        edits, used = [], set[Shape]()
        suspects = sorted((s for s in new if s.is_touched), key=lambda s: -area(s.box))
        boxes = np.array([shape.box for shape in old]).reshape(-1, 4)
        new_left = []
        for b in suspects[:_MOST_SHAPES]:
            likely = self.anchors.around(b.box)
            found = self._source(b, likely, old, boxes, used)
            if found is None:
                new_left.append(b)
                continue
            a, offset = found
            used |= {a} if a else set()
            move = self.anchors.move_of(b.box, offset, self.frame.slack)
            if move != STILL:
                edits.append(Edit("moved", shifted(b.box, -offset[0], -offset[1]), b.box, move))
        old_left = sorted(
            (s for s in old if s.is_touched and s not in used), key=lambda s: -area(s.box)
        )
        old_left = [
            a
            for a in old_left[:_MOST_SHAPES]
            if not any(
                self._is_equal(Shape(shifted(a.box, *offset), a.edges, True), offset)
                for offset in self.anchors.around(a.box, old=True)
                if offset != STILL
            )
        ]
        return edits, old_left, new_left

    def _source(
        self, b: Shape, likely: list[Offset], old: list[Shape], boxes: Pixels, used: set[Shape]
    ) -> tuple[Shape | None, Offset] | None:
        """Where `b` came from: with the text near it or, failing that, as a shape of its size."""
        reach = self._reach(b)
        offsets = np.array(b.box[:2]) - boxes[:, :2]
        alike = np.flatnonzero((np.abs(boxes[:, 2:] - boxes[:, :2] - b.size) <= reach).all(1))
        for offset in likely:
            if offset != STILL and self._is_equal(b, offset):
                there = (old[n] for n in alike if np.abs(offsets[n] - offset).max() <= 2)
                return next(there, None), offset
        free = [n for n in alike.tolist() if old[n].is_touched and old[n] not in used]
        free.sort(key=lambda n: np.abs(offsets[n] - likely[0]).sum())
        for n in free[:_MOST_TRIES]:
            dx, dy = offsets[n].tolist()
            if (self.frame.redrawn and self._looks_alike(old[n], b)) or self._is_equal(b, (dx, dy)):
                return old[n], (dx, dy)
        return None

    def _reach(self, shape: Shape) -> tuple[float, float]:
        """How much a shape's width and height may seem to differ when they do not."""
        if self.frame.redrawn:
            return 3 + 0.04 * shape.size[0], 3 + 0.03 * shape.size[1]
        return (2, 2) if self.frame.noise else (0, 0)

    def _is_equal(self, b: Shape, offset: Offset) -> bool:
        """Whether the edges of `b` were `offset` before it in the old image."""
        frame = self.frame
        source = shifted(b.box, -offset[0], -offset[1])
        if min(overlap_area(box, (0, 0, *frame.size)) for box in (source, b.box)) < area(b.box):
            return False
        if area(b.box) > 40_000 and not frame.redrawn:  # A glance spares most of the full tests.
            rows, columns = np.divmod(np.flatnonzero(b.edges)[:: 1 + sum(b.size) // 100], b.size[0])
            old, new = (rgb[rows, columns].astype(int) for rgb in frame.patches(b.box, offset))
            if np.mean(np.abs(old - new).max(1) > 2 * frame.floor + 2 * frame.noise) > 0.2:
                return False
        return not (self._differing(b.box, offset) & b.edges).any()

    def _looks_alike(self, a: Shape, b: Shape) -> bool:
        """For redrawn boxes, which stretch with their text: whether they hold the same colours."""
        if min(b.size) < 24 and max(b.size) < 48:
            return False
        old, new = cut(self.frame.old, a.box), cut(self.frame.new, b.box)
        if min(b.size) < 6:
            return distance(*(commonest(cv2.blur(p, (5, 5))) for p in (old, new))) < 48
        is_plain = max(cv2.countNonZero(s.edges) / area(s.box) for s in (a, b)) < 0.5
        return is_plain and distance(commonest(old), commonest(new)) <= self.frame.floor

    def _differing(self, box: Box, offset: Offset) -> Pixels:
        mask = self.frame.differing(box, offset).copy()
        if mask.any():
            source = shifted(box, -offset[0], -offset[1])
            for lines, place in ((self.before, source), (self.after, box)):
                near = [
                    line for line in lines if overlaps(line.box, padded(place, 3, self.frame.size))
                ]
                _without_text(mask, near, self.frame.halo, place[:2])
        return mask

    def other_shapes(self, old: list[Shape], new: list[Shape]) -> Iterator[Edit]:
        links = []
        for a in old:
            for offset in self.anchors.around(a.box, old=True):
                box = shifted(a.box, *offset)
                links += [(_likeness(box, b.box), a, b) for b in new if overlaps(box, b.box)]
        paired: set[Shape] = set()
        for likeness, a, b in sorted(links, key=lambda link: -link[0]):
            if likeness >= 0.3 and not {a, b} & paired:
                paired |= {a, b}
                yield from self._altered(a, b)
        for shape in (*old, *new):
            if shape not in paired:
                yield from self._alone(shape, is_new=shape in new)

    def _altered(self, a: Shape, b: Shape) -> Iterator[Edit]:
        offset = b.box[0] - a.box[0], b.box[1] - a.box[1]
        move = self.anchors.move_of(b.box, offset, self.frame.slack)
        if (np.abs(np.subtract(a.size, b.size)) > self._reach(b)).any():
            fills = commonest(cut(self.frame.old, a.box)), commonest(cut(self.frame.new, b.box))
            colours = [Recolouring("colour", *fills)] * (distance(*fills) > self.frame.floor)
            yield Edit("resized", a.box, b.box, move, colours if self._is_filled(a, b) else [])
            return
        if self.frame.noise and is_near(offset, STILL, 1):
            offset = move = STILL
        if move != STILL:
            yield Edit("moved", a.box, b.box, move)
        mask = self._differing(b.box, offset)
        if cv2.countNonZero(b.edges) < 0.5 * area(b.box):  # What a frame holds is judged by itself.
            mask &= b.edges
        for place, own in _blobs(mask, 25):
            box = shifted(place, *b.box[:2])
            edit = _repainted(self.frame, box, own, offset)
            if edit.kind == "color" and move != STILL:
                edit.offset = move
            yield edit

    def _is_filled(self, a: Shape, b: Shape) -> bool:
        """Whether each is one colour, as a button is and a striped table is not."""
        patches = cut(self.frame.old, a.box), cut(self.frame.new, b.box)
        samples = [(p[:: 1 + len(p) // 50, :: 1 + p.shape[1] // 50], commonest(p)) for p in patches]
        near = self.frame.floor
        return all(np.mean(np.abs(p - np.array(c)).max(2) <= near) > 0.6 for p, c in samples)

    def _alone(self, shape: Shape, *, is_new: bool) -> Iterator[Edit]:
        """A shape with no counterpart came or went, unless only its edges have become too faint."""
        mask = cv2.min(self._differing(shape.box, STILL), shape.edges)
        count = cv2.countNonZero(mask)
        if count < (4 if self.frame.noise or self.frame.redrawn else 1):
            return
        if count < 0.15 * cv2.countNonZero(shape.edges) and min(shape.size) > 24:
            for place, own in _blobs(mask, 25):
                yield _repainted(self.frame, shifted(place, *shape.box[:2]), own, STILL)
        else:
            yield Edit("appeared", None, shape.box) if is_new else Edit("gone", shape.box, None)


def _likeness(a: Box, b: Box) -> float:
    shared = overlap_area(a, b)
    sides = sum(abs(x - y) <= 1 for x, y in zip(a, b, strict=True))
    return shared / (area(a) + area(b) - shared) + (0.25 if sides >= 3 else 0)


def _repainted(frame: Frame, box: Box, mask: Pixels, offset: Offset) -> Edit:
    """A change in place: of colour if one colour has mostly become one other."""
    old, new = frame.patches(box, offset)
    source = shifted(box, -offset[0], -offset[1])
    at = np.flatnonzero(mask)
    rows, columns = np.divmod(at[:: 1 + len(at) // _SAMPLES], mask.shape[1])
    a, b = old[rows, columns], new[rows, columns]
    apart = np.abs(a.astype(int) - b).max(1)
    pairs, which = np.unique(np.stack([packed(a), packed(b)], 1), axis=0, return_inverse=True)
    was, now = map(unpacked, pairs[np.bincount(which.ravel(), apart + 1).argmax()].tolist())
    margin = 1 + frame.noise // 8
    greys = [cv2.cvtColor(p, cv2.COLOR_RGB2GRAY) for p in frame.patches(box, offset, margin)]
    is_blank = [int(grey.max()) - int(grey.min()) <= frame.floor + frame.noise for grey in greys]
    if (
        is_blank[0] != is_blank[1]
        and distance(was, now)
        and area(box) < 0.25 * area((0, 0, *frame.size))
    ):
        return Edit("appeared", None, box) if is_blank[0] else Edit("gone", source, None)
    near = frame.floor + frame.noise
    follows = (np.abs(a - np.array(was)).max(1) <= near) & (
        np.abs(b - np.array(now)).max(1) <= near
    )
    step = 1 + max(mask.shape) // 200
    a_grey, b_grey = (np.ascontiguousarray(grey[::step, ::step]) for grey in greys)
    has_same_form = abs(cv2.matchTemplate(a_grey, b_grey, cv2.TM_CCOEFF_NORMED)[0, 0]) > 0.93
    if distance(was, now) > frame.floor and (follows.mean() > 0.5 or has_same_form):
        return Edit("color", source, box, colours=[Recolouring("colour", was, now)])
    return Edit("changed", source, box)


def _fills(
    frame: Frame, changed: Pixels, edits: Sequence[Edit], anchors: Anchors
) -> Iterator[Edit]:
    """Areas that differ with no edge to show for it, such as a page's background."""
    drift = int(np.abs(anchors.offsets - anchors.moves).max(initial=0))
    for edit in edits:
        is_whole = edit.kind in ("moved", "appeared", "gone", "resized") or edit.offset != STILL
        for box in (edit.before, edit.after) if is_whole else ():
            if box:
                cut(changed, box, 2 + frame.slack)[:] = 0
    solid = cv2.morphologyEx(
        cut(changed, frame.shared), cv2.MORPH_OPEN, _square((7 if frame.noise else 5) + drift)
    )
    for box, own in _blobs(solid, 9):
        if min(own.shape) < 5:
            continue
        edit = _repainted(frame, box, own, STILL)
        same = [e for e in edits if e.kind == "changed" and overlaps(e.box, box)]
        if edit.kind != "color" and same:
            same[0].before = same[0].after = union([same[0].box, box])
        else:
            yield edit


def _the_rest(frame: Frame, lines: Sequence[Line], edits: Sequence[Edit]) -> Iterator[Edit]:
    """Whatever differs and is still untold, such as an underline or something too faint."""
    changed = _without_text(cut(frame.changed, frame.shared).copy(), lines, 1)
    for edit in edits:
        cut(changed, union([edit.box, *(li.box for li in edit.old_lines + edit.new_lines)]), 8)[
            :
        ] = 0
    for box, own in _blobs(changed, 9):
        if cv2.countNonZero(own) >= 8 + frame.noise:
            yield _repainted(frame, box, own, STILL)
