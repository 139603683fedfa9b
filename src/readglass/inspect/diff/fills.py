"""Changes in place, which no pairing of lines or shapes accounts for."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from readglass.geometry import Box, area, overlaps, padded, shifted, union
from readglass.inspect.diff.edits import Anchors, Edit, Recolouring
from readglass.inspect.diff.frame import STILL, Frame, Offset
from readglass.inspect.diff.masks import blobs, is_thin, square, without_text
from readglass.inspect.ink import (
    Pixels,
    cut,
    distance,
    packed,
    unpacked,
)
from readglass.reader.line import Line

_SAMPLES = 400


def changed_fills(
    frame: Frame, changed: Pixels, edits: Sequence[Edit], anchors: Anchors
) -> Iterator[Edit]:
    """Areas that differ with no edge to show for it, such as a page's background."""
    drift = int(np.abs(anchors.offsets - anchors.moves).max(initial=0))
    for edit in edits:
        is_whole = edit.kind in ("moved", "appeared", "gone", "resized") or edit.offset != STILL
        boxes = [box for box in (edit.before, edit.after) if box and is_whole]
        for box in [edit.box] if boxes and is_thin(boxes[0]) else boxes:
            cut(changed, box, 2 + frame.slack)[:] = 0
    solid = cv2.morphologyEx(
        cut(changed, frame.shared), cv2.MORPH_OPEN, square((7 if frame.noise else 5) + drift)
    )
    for box, own in blobs(solid, 9):
        if min(own.shape) < 5:
            continue
        fill = repainted(frame, box, own, STILL)
        around = padded(box, 5 + frame.slack, frame.size)
        for edit in (e for e in edits if not e.is_text and overlaps(e.box, around)):
            if fill.kind != "color" and edit.kind == "changed":
                edit.before = edit.after = union([edit.box, box])
                break
            is_rim = edit.kind in ("appeared", "gone") and is_thin(edit.box)
            if fill.kind == "color" and is_rim and area(union([edit.box, box])) < 1.5 * area(box):
                fill.before = fill.after = union([fill.box, edit.box])
                edit.kind, edit.colours = "color", fill.colours
                edit.before = edit.after = edit.box
        else:
            yield fill


def the_rest(frame: Frame, lines: Sequence[Line], edits: Sequence[Edit]) -> Iterator[Edit]:
    """Whatever differs and is still untold, such as an underline or something too faint."""
    changed = without_text(cut(frame.changed, frame.shared).copy(), lines, 1)
    for edit in edits:
        cut(changed, union([edit.box, *(li.box for li in edit.old_lines + edit.new_lines)]), 8)[
            :
        ] = 0
    for box, own in blobs(changed, 9):
        if cv2.countNonZero(own) >= min(8 + frame.noise, changed.size):
            yield repainted(frame, box, own, STILL)


def repainted(frame: Frame, box: Box, mask: Pixels, offset: Offset) -> Edit:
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
