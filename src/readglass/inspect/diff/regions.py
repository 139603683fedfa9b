"""Many small edits become the few regions that a person would name."""

from collections.abc import Callable, Sequence

from readglass.geometry import Box, area, overlap_area, union
from readglass.inspect.diff.edits import Anchors, Edit, Recolouring, is_near
from readglass.inspect.diff.frame import STILL
from readglass.inspect.ink import distance

_NEAR = 24  # Pixels between parts of one thing.
_ROW_GAP = 64  # The most between something new and the first thing that it pushed.


def gathered(edits: Sequence[Edit], anchors: Anchors, slack: int) -> list[Edit]:
    """`edits` joined where they are one event, without those that follow from another."""

    def go_together(a: Edit, b: Edit) -> bool:
        if a.kind != b.kind:
            return False
        if a.kind == "moved":
            assert a.after and b.after
            is_alike = is_near(a.offset, b.offset, slack)
            return is_alike and not anchors.any_between(a.after, b.after, unless=a.offset)
        across, down = _gaps(a.box, b.box)
        if a.kind in ("appeared", "gone"):
            is_close = down <= 0 or (down <= _NEAR and across <= _NEAR)
            return is_close and not anchors.any_between(a.box, b.box, old=a.kind == "gone")
        if a.kind == "color":
            is_close = max(across, down) <= _NEAR or (
                down <= 0 and bool(a.new_lines or b.new_lines) and across < 200
            )
            return (
                is_close
                and a.offset == b.offset
                and _has_colours(a, b.colours)
                and _has_colours(b, a.colours)
            )
        is_shape = not (a.is_text or b.is_text or a.detail or b.detail)
        return a.kind == "changed" and is_shape and max(across, down) <= _NEAR

    ordered = sorted(edits, key=_place)
    joined = _without_parts(_joined(ordered, go_together))
    joined = _joined(sorted(joined, key=_place), go_together)
    return sorted(_without_consequences(joined, slack), key=_place)


def _place(edit: Edit) -> tuple[int, int]:
    return edit.box[1], edit.box[0]


def _gaps(a: Box, b: Box) -> tuple[int, int]:
    """Negative where the two overlap."""
    return max(a[0], b[0]) - min(a[2], b[2]), max(a[1], b[1]) - min(a[3], b[3])


def _holds(outer: Box | None, inner: Box | None, margin: int = 3) -> bool:
    if not outer or not inner:
        return False
    wide = (outer[0] - margin, outer[1] - margin, outer[2] + margin, outer[3] + margin)
    return overlap_area(wide, inner) >= 0.9 * area(inner)


def _has_colours(edit: Edit, colours: Sequence[Recolouring]) -> bool:
    return all(
        any(max(distance(c.old, own.old), distance(c.new, own.new)) <= 12 for own in edit.colours)
        for c in colours
    )


def _joined(edits: Sequence[Edit], go_together: Callable[[Edit, Edit], bool]) -> list[Edit]:
    groups: list[Edit] = []
    for edit in edits:
        if group := next((g for g in reversed(groups[-60:]) if go_together(g, edit)), None):
            group.before = group.before and edit.before and union([group.before, edit.before])
            group.after = group.after and edit.after and union([group.after, edit.after])
            group.old_lines += edit.old_lines
            group.new_lines += edit.new_lines
            if edit.colours and not edit.new_lines:  # A fill's colour is exact, and speaks for all.
                group.colours = edit.colours
        else:
            groups.append(edit)
    return groups


def _without_parts(edits: Sequence[Edit]) -> list[Edit]:
    """Drop what only repeats a larger edit around it, such as the label of a recoloured button."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: -area(edit.box)):
        around = [outer for outer in kept if _holds(outer.box, edit.after or edit.box, 8)]
        edit.colours = [c for c in edit.colours if not any(_has_colours(o, [c]) for o in around)]
        if edit.kind == "color" and not edit.colours:
            if edit.offset == STILL or any(outer.offset == edit.offset for outer in around):
                continue
            edit.kind = "moved"
        if edit.is_text or not any(_is_crumb(edit, outer) for outer in around):
            kept.append(edit)
    return kept


def _is_crumb(shape: Edit, outer: Edit) -> bool:
    """Whether a shape is only a stray part of what has changed around it."""
    if outer.kind == "moved" or (outer.detail and not outer.is_text):
        return False
    if outer.kind in ("text", "changed") or (outer.kind == "resized" and outer.is_text):
        return True
    is_speck = shape.kind == "color" and not 50 <= area(shape.box) <= 0.7 * area(outer.box)
    is_speck &= outer.kind == "color" and not outer.is_text
    return outer.kind != "resized" and (shape.kind == "changed" or is_speck)


def _without_consequences(edits: list[Edit], slack: int) -> list[Edit]:
    """What an edit has pushed along, and the frames that it has stretched, are told with it."""
    moves = [e for e in edits if e.kind == "moved" and not (e.offset[0] and e.offset[1])]
    causes = [e for e in edits if e.kind in ("appeared", "gone", "resized", "text")]
    told: set[Edit] = set()
    for move in sorted(moves, key=lambda move: move.box[1]):
        able = [c for c in causes if _has_pushed(c, move, slack)]
        same = [c for c in causes if c.pushes == move.offset and c.box[1] <= move.box[1]]
        cause = min(able or same, key=lambda c: area(c.box), default=None)
        if cause and cause.pushes in (STILL, move.offset):
            cause.pushes = move.offset
            told.add(move)
    for edit in (e for e in edits if e.kind != "moved" and e.offset != STILL):
        edit.is_pushed = any(c.pushes == edit.offset and c.box[1] < edit.box[1] for c in causes)
    for frame in (e for e in causes if e.kind == "resized" and not e.colours and not e.is_text):
        inside = (c for c in causes if c is not frame and c not in told)
        if cause := next((c for c in inside if _has_stretched(c, frame, slack)), None):
            cause.pushes = cause.pushes if frame.pushes == STILL else frame.pushes
            told.add(frame)
    return [edit for edit in edits if edit not in told]


def _has_stretched(cause: Edit, frame: Edit, slack: int) -> bool:
    """Other text makes its frame wider or narrower, and other rows make it taller or shorter."""
    assert frame.before and frame.after
    wider, taller = (_length(frame.after, axis) - _length(frame.before, axis) for axis in (0, 1))
    if not _holds(frame.box, cause.box):
        return False
    if cause.kind == "text":
        assert cause.before and cause.after
        longer = _length(cause.after, 0) - _length(cause.before, 0)
        return abs(taller) <= slack and abs(longer - wider) <= 6 + 2 * slack
    if abs(wider) > 2 * slack:
        return False
    if cause.before and cause.after:
        return abs(_length(cause.after, 1) - _length(cause.before, 1) - taller) <= 3 + slack
    return _is_room_for(cause, taller, 1)


def _length(box: Box, axis: int) -> int:
    return box[axis + 2] - box[axis]


def _is_room_for(cause: Edit, step: int, axis: int) -> bool:
    """Whether something that came or went would take up or free `step` pixels."""
    length = _length(cause.box, axis)
    return (step > 0) == bool(cause.after) and 0.6 * length <= abs(step) <= length + _ROW_GAP


def _has_pushed(cause: Edit, move: Edit, slack: int) -> bool:
    """Whether `move` starts where `cause` ends, and goes as far as `cause` has grown or shrunk."""
    assert move.before and move.after
    axis = 1 if move.offset[1] else 0
    step = move.offset[axis]
    if _gaps(cause.box, move.box)[1 - axis] > (0 if axis == 0 else 400):
        return False
    if cause.before and cause.after:
        is_next = -3 <= move.after[axis] - cause.after[axis + 2] <= _ROW_GAP
        grown = cause.after[axis + 2] - cause.before[axis + 2]
        return is_next and abs(grown - step) <= slack + (3 if cause.new_lines else 0)
    side = move.after if cause.after else move.before
    is_next = -3 - abs(step) / 4 <= side[axis] - cause.box[axis + 2] <= _ROW_GAP + abs(step) / 2
    return is_next and _is_room_for(cause, step, axis)
