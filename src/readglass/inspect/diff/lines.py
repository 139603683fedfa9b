"""Pairing the lines of two images, and telling what happened to each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from readglass.geometry import Box, RowIndex, area, overlap_area, overlaps, shifted, union
from readglass.inspect.diff.edits import Anchors, Edit, corner_offset, is_near
from readglass.inspect.diff.frame import STILL, Frame, Offset
from readglass.inspect.diff.looks import fitted, look_of
from readglass.inspect.diff.scale import twins
from readglass.reader.line import Line

Pair = tuple[Line, Line]

_LOOK_ALIKES = str.maketrans("Il|OoCSUVWXZ“”‘’–—，：；（）", "11100csuvwxz\"\"''--,:;()")
_SURE = 0.9


def compare_lines(
    frame: Frame, before: Sequence[Line], after: Sequence[Line]
) -> tuple[Frame, list[Edit], Anchors]:
    """The edits to text. The frame comes back marked as redrawn if the text shows that it is."""
    pairs, old, new = _same_text(before, after)
    # A misread can pair two lines that each lie untouched in their own place.
    pairs = [
        (a, b)
        for a, b in pairs
        if overlaps(a.box, b.box)
        or not (frame.is_same(a.box, STILL) and frame.is_same(b.box, STILL))
    ]
    tight = [_tightened(frame, a, b) for a, b in pairs]
    offsets = [_offset(frame, a.box, b.box) for a, b in tight]
    looks = [look_of(frame, a, b, offset) for (a, b), offset in zip(tight, offsets, strict=True)]
    if not frame.redrawn and sum(look.redrawn for look in looks) > 0.5 * len(looks):
        return compare_lines(frame.as_redrawn(), before, after)
    anchors = Anchors([b.box for _, b in pairs], offsets)
    if frame.redrawn:
        _take_out_drift(anchors, frame.slack)
    edits = []
    for pair, (a, b), look, (dx, dy) in zip(
        pairs, tight, looks, anchors.moves.tolist(), strict=True
    ):
        if kind := look.kind or ("moved" if dx or dy else None):
            edits.append(
                Edit(kind, a.box, b.box, (dx, dy), look.colours, [pair[0]], [pair[1]], look.detail)
            )
    is_unsteady = frame.redrawn or any(look.redrawn and not look.kind for look in looks)
    for group in _in_one_place(old, new, anchors):
        if group[0] and group[1]:
            edits += _replaced(frame, anchors, *group, is_unsteady)
        else:
            edits += _alone(frame, anchors, group[0], group[1])
    return frame, edits, anchors


def cells_of(lines: Sequence[Line]) -> list[Line]:
    """`lines` cut at wide gaps, since what only shares a row need not move or change together."""
    cells = []
    for line in lines:
        spans = [match.span() for match in re.finditer(r"\S+(?: {1,2}\S+)*", line.text)]
        if len(spans) < 2 or not line.edges:
            cells.append(line)
            continue
        cells += [
            Line(line.text[a:b], line.box_of(a, b), line.scores[a:b], line.edges[a : b + 1])
            for a, b in spans
        ]
    return [cell for cell in cells if area(cell.box)]


def text_of(lines: Sequence[Line]) -> str:
    gaps = ("  " if _on_one_row(a.box, b.box) else "\n" for a, b in pairwise(lines))
    return "".join(line.text + gap for line, gap in zip(lines, [*gaps, ""], strict=False))


def _on_one_row(a: Box, b: Box) -> bool:
    return min(a[3], b[3]) - max(a[1], b[1]) > 0.5 * min(a[3] - a[1], b[3] - b[1])


def _same_text(
    before: Sequence[Line], after: Sequence[Line]
) -> tuple[list[Pair], list[Line], list[Line]]:
    """Pairs of equal text, and the lines left over on each side."""
    pairs = list(twins(before, after))
    sure = [(a, b) for a, b in pairs if len(a.text) > 3]
    anchors = Anchors([b.box for _, b in sure], [corner_offset(a.box, b.box) for a, b in sure])
    # A short text, such as a number, may well have left one place and turned up in another.
    pairs, taken = sure, {id(line) for pair in sure for line in pair}
    waiting: dict[str, list[Line]] = defaultdict(list)
    for line in before:
        if id(line) not in taken:
            waiting[line.text].append(line)
    new = [line for line in after if id(line) not in taken]
    likely = {id(line): anchors.around(line.box) for line in new if waiting[line.text]}

    # A repeated text goes where its nearest neighbour went, or another one did, or else close by.
    for choices, heights in ((1, 0.4), (5, 0.4), (5, 4)):
        for b in new:
            if id(b) in taken or not waiting[b.text]:
                continue
            reach = heights * (b.box[3] - b.box[1]) + 2
            for dx, dy in likely[id(b)][:choices]:
                x, y = b.box[0] - dx, b.box[1] - dy
                gaps = [max(abs(a.box[0] - x), abs(a.box[1] - y)) for a in waiting[b.text]]
                if min(gaps) <= reach:
                    pairs.append((waiting[b.text].pop(gaps.index(min(gaps))), b))
                    taken |= {id(pairs[-1][0]), id(b)}
                    break
    old, new = ([line for line in side if id(line) not in taken] for side in (before, after))
    return pairs, old, new


def _tightened(frame: Frame, a: Line, b: Line) -> Pair:
    """Two lines with boxes that can be compared."""
    if _has_stayed(frame, a.box, b.box):
        return a, b
    small, large = sorted((a, b), key=lambda line: area(line.box))
    # The reader may have taken in the button around the text, on one side only.
    is_loose = overlaps(a.box, b.box) and area(large.box) > 1.7 * area(small.box)
    if is_loose and frame.is_alike(large.box, STILL):
        return small, small
    return fitted(frame.old, a), fitted(frame.new, b)


def _has_stayed(frame: Frame, old: Box, new: Box) -> bool:
    return overlaps(old, new) and frame.is_same(union([old, new]), STILL)


def _offset(frame: Frame, old: Box, new: Box) -> Offset:
    """The reader's boxes are a pixel or two off, so the pixels have the last word."""
    dx, dy = corner_offset(old, new)
    height = new[3] - new[1]
    if _has_stayed(frame, old, new):
        return STILL
    if abs((new[2] - new[0]) - (old[2] - old[0])) > max(height / 2, 0.06 * (new[2] - new[0])):
        return dx, dy
    start = (new[0], new[1], min(new[2], new[0] + 4 * height), new[3])
    likeness, offset = _fit(frame, start, (dx, dy), 2 + height // 4)
    return offset if likeness > 0.5 else (dx, dy)


def _fit(frame: Frame, box: Box, guess: Offset, reach: int) -> tuple[float, Offset]:
    """The offset near `guess` at which the old strokes best match those in `box`, and how well."""
    around = cv2.cvtColor(frame.patches(box, guess, reach + 1)[0], cv2.COLOR_RGB2GRAY)
    patch = cv2.cvtColor(frame.patches(box, guess, 1)[1], cv2.COLOR_RGB2GRAY)
    if min(np.ptp(around), np.ptp(patch)) <= frame.floor:
        return 0, guess
    fits = np.abs(cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED))
    row, column = divmod(int(fits.argmax()), fits.shape[1])
    return float(fits.max()), (guess[0] + reach - column, guess[1] + reach - row)


def _take_out_drift(anchors: Anchors, slack: int) -> None:
    """Rounding adds up down and across a page, so a line is measured from those before it."""
    done: set[int] = set()
    for number in np.lexsort((anchors.boxes[:, 0], anchors.boxes[:, 1] // 8)).tolist():
        x0, y0, x1, y1 = anchors.boxes[number].tolist()
        offset = anchors.offsets[number]
        earlier = [n for n in anchors.nearest((x0, y0, x1, y1), count=24) if n in done][:8]
        like = [n for n in earlier if is_near(offset, anchors.offsets[n], slack)]
        if is_near(offset, STILL, slack):
            anchors.moves[number] = 0
        elif like:
            anchors.moves[number] = min(
                (anchors.moves[n] for n in like), key=lambda m: abs(m).sum()
            )
        else:
            drift = anchors.offsets[earlier[0]] - anchors.moves[earlier[0]] if earlier else 0
            move = offset - drift
            # Text that is centred or set right starts elsewhere when its width differs.
            reach = (2 * slack + 0.03 * (x1 - x0) + 0.004 * x0, slack)
            anchors.moves[number] = np.where(abs(move) <= reach, 0, move)
        done.add(number)


def _alone(frame: Frame, anchors: Anchors, old: list[Line], new: list[Line]) -> Iterator[Edit]:
    """A line on one side only has come or gone, unless the reader overlooked it on the other."""
    box = (old or new)[0].box
    for offset in anchors.around(box, old=bool(old)):
        there = shifted(box, *offset) if old else box
        # The same pixels prove nothing where another line has its counterpart.
        is_taken = anchors.any_in(
            there if old else shifted(box, -offset[0], -offset[1]), old=not old
        )
        is_free = not is_taken or (offset == STILL and anchors.all_stayed(box))
        if is_free and frame.is_same(there, offset):
            return
        if frame.redrawn and not is_taken and frame.is_alike(there, offset):
            return
    if _fit(frame, box, STILL, 2)[0] > 0.7 and not anchors.any_in(box, old=not old):
        yield Edit("changed", box, box, STILL, [], old, new)
    elif old:
        yield Edit("gone", box, None, old_lines=old)
    else:
        yield Edit("appeared", None, box, new_lines=new)


def _replaced(
    frame: Frame,
    anchors: Anchors,
    old: list[Line],
    new: list[Line],
    offset: Offset,
    is_unsteady: bool,
) -> Iterator[Edit]:
    """Other text in the same place. It may only have been read differently."""
    old_box, new_box = (union(line.box for line in side) for side in (old, new))
    own = _offset(frame, old_box, new_box)
    places = [(union([shifted(old_box, *o), new_box]), o) for o in (offset, own, STILL)]
    specks = frame.noise // 2 if _is_misread(old, new) else 0
    same = [o for box, o in places if frame.is_same(box, o, specks)]
    if not same and is_unsteady:
        is_like = frame.is_alike if frame.redrawn else frame.is_jitter
        is_short = _is_cut_short(old, new) or _has_dropped_letters(old, new)
        is_cut = is_short and any(is_like(*place) for place in places)
        if is_cut or (_is_misread(old, new) and (frame.redrawn or is_like(*places[1]))):
            same = [offset if is_cut else own]
    move = anchors.move_of(new_box, same[0] if same else offset, 2 * frame.slack)
    if not same:
        yield Edit("text", *_changed_words(old, new) or (old_box, new_box), move, [], old, new)
    elif move != STILL:
        yield Edit("moved", old_box, new_box, move, [], old, new)


def _is_cut_short(old: Sequence[Line], new: Sequence[Line]) -> bool:
    a, b = sorted((text_of(side).replace(" ", "") for side in (old, new)), key=len)
    return a in b and len(b) - len(a) <= 2


def _has_dropped_letters(old: Sequence[Line], new: Sequence[Line]) -> bool:
    """Whether one text lacks some letters of the other, yet takes up no less room."""
    short, full = sorted((old, new), key=lambda side: len(_letters(side)))
    lacking = len(_letters(full)) - len(_letters(short))
    widths = [
        max(li.box[2] for li in side) - min(li.box[0] for li in side) for side in (short, full)
    ]
    is_part = 0 < lacking == Levenshtein.distance(_letters(short), _letters(full))
    return is_part and widths[0] >= widths[1] - 1


def _letters(lines: Sequence[Line]) -> str:
    return "".join(filter(str.isalnum, text_of(lines))).casefold()


def _in_one_place(
    before: Sequence[Line], after: Sequence[Line], anchors: Anchors
) -> Iterator[tuple[list[Line], list[Line], Offset]]:
    """Groups of old and new lines that take each other's place, and the offset of each group."""
    index = RowIndex([line.box for line in after])
    links = []
    for number, a in enumerate(before):
        for rank, offset in enumerate(anchors.around(a.box, old=True)):
            box = shifted(a.box, *offset)
            links += [
                (fuzz.partial_ratio(a.text, b.text) - 10 * rank, number, other, offset)
                for other, b in ((other, after[other]) for other in index.beside(box))
                if overlap_area(box, b.box) > 0.3 * min(area(box), area(b.box))
            ]
    groups: list[tuple[set[int], set[int], Offset]] = []
    for _, old, new, offset in sorted(links, reverse=True):
        joined = [group for group in groups if old in group[0] or new in group[1]]
        if not joined:
            groups.append(({old}, {new}, offset))
        elif len(joined) == 1 and joined[0][2] == offset:
            joined[0][0].add(old)
            joined[0][1].add(new)
    for olds, news, offset in groups:
        yield [before[n] for n in sorted(olds)], [after[n] for n in sorted(news)], offset
    olds = {n for group in groups for n in group[0]}
    news = {n for group in groups for n in group[1]}
    yield from (([a], [], STILL) for n, a in enumerate(before) if n not in olds)
    yield from (([], [b], STILL) for n, b in enumerate(after) if n not in news)


def _is_misread(old: Sequence[Line], new: Sequence[Line]) -> bool:
    """Whether the texts differ only in spaces, look-alikes and what the reader is unsure of."""
    sides = []
    for lines in (old, new):
        letters = [
            (c, s) for li in lines for c, s in zip(li.text, li.scores, strict=True) if c != " "
        ]
        sides.append(
            ("".join(c for c, _ in letters).translate(_LOOK_ALIKES), [s for _, s in letters])
        )
    (a, a_scores), (b, b_scores) = sides
    slips = [op for op in Levenshtein.opcodes(a, b) if op.tag != "equal"]
    for op in slips:
        scores = a_scores[max(op.src_start - 1, 0) : op.src_end + 1]
        scores += b_scores[max(op.dest_start - 1, 0) : op.dest_end + 1]
        if min(scores) >= _SURE:
            return False
    return Levenshtein.distance(a, b) <= max(0.25 * len(a), 1)


def _changed_words(old: Sequence[Line], new: Sequence[Line]) -> tuple[Box, Box] | None:
    """Where one line's words differ from another's, with a word beside them if some only came."""
    if len(old) != 1 or len(new) != 1:
        return None
    sides = old[0].words, new[0].words
    a, b = ([word.text for word in words] for words in sides)
    if a == b:
        return None
    head = Prefix.similarity(a, b)
    tail = Postfix.similarity(a[head:], b[head:])
    if head + tail == min(len(a), len(b)):
        head, tail = (head - 1, tail) if head else (head, tail - 1)
    old_box, new_box = (union(w.box for w in words[head : len(words) - tail]) for words in sides)
    return old_box, new_box
