"""Finds all the text in an image: the fast path first, the general one for what that leaves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from readglass.geometry import Box, area, overlap_area, overlaps, padded, union
from readglass.reader import general
from readglass.reader.edges import edge_strength, find_edges, to_grey
from readglass.reader.finder import find_lines
from readglass.reader.level import Attempt, read_box
from readglass.reader.phrase import FOREIGN, Phrase
from readglass.reader.relay import needs_relay, relay
from readglass.reader.rules import Rules, find_rules
from readglass.reader.runtime import Pixels, in_parallel


@dataclass
class Survey:
    phrases: list[Phrase]
    rules: Rules
    pictures: list[Box]
    """Areas with ink that is no text."""
    has_graphics: bool


def survey(rgb: Pixels) -> Survey:
    height, width = rgb.shape[:2]
    whole = (0, 0, width, height)
    grey = to_grey(rgb)
    if _is_grainy(grey):
        return Survey(general.read_area(rgb, whole), Rules([], []), [whole], True)

    strength = edge_strength(grey)
    found = find_lines(find_edges(strength), grey.shape)
    walls = RowIndex(found.walls)
    boxes = [box for box in found.lines if _contrast(strength, box) >= 20]
    attempts = in_parallel(
        lambda box: read_box(grey, box, [found.walls[i] for i in walls.beside(box)]), boxes
    )
    attempts = _without_rivals(attempts)
    candidates = [p for a in attempts for p in a.phrases if _may_be_text(p, strength)]
    hard = [phrase for phrase in candidates if needs_relay(phrase)]
    relayed = dict(zip(hard, in_parallel(lambda p: relay(p, rgb), hard), strict=True))
    phrases = [p for p in (relayed.get(p, p) for p in candidates) if _is_text(p)]

    unread = _unread(attempts, phrases, strength) + _stepped(phrases)
    pictures = _clusters(unread, round(found.line_height), (width, height))
    for picture in pictures:
        phrases = _merged(phrases, general.read_area(rgb, picture), set(unread))
    # The short sides of buttons and fields, and of a chart's bars.
    sides = sum(wall[3] - wall[1] < 0.5 * height for wall in found.walls)
    has_graphics = bool(pictures) or sum(a.icons for a in attempts) > 2 or sides > 3
    level, upright = find_rules(grey, found.line_height)
    return Survey(phrases, Rules(level, upright + found.walls), pictures, has_graphics)


class RowIndex:
    """Finds the boxes that share rows with another, in time that does not grow with the page."""

    _BAND = 32

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._bands: dict[int, list[int]] = defaultdict(list)
        for number, box in enumerate(boxes):
            for band in self._bands_of(box):
                self._bands[band].append(number)

    def beside(self, box: Box) -> list[int]:
        return sorted({n for band in self._bands_of(box) for n in self._bands.get(band, ())})

    def _bands_of(self, box: Box) -> range:
        return range(box[1] // self._BAND, box[3] // self._BAND + 1)


def _is_grainy(grey: Pixels) -> bool:
    """Whether this is a photo or a scan. On a screen, most pixels equal their neighbour."""
    rows = grey[:: 1 + len(grey) // 200]
    return rows.shape[1] > 1 and float(np.mean(cv2.absdiff(rows[:, 1:], rows[:, :-1]) == 0)) < 0.3


def _contrast(strength: Pixels, box: Box) -> int:
    x0, y0, x1, y1 = box
    return int(strength[max(y0, 0) : y1, max(x0, 0) // 2 : x1 // 2 + 1].max(initial=0))


def _without_rivals(attempts: list[Attempt]) -> list[Attempt]:
    """Of a large box and the small ones inside it, keep whichever reads better.

    It may be a button around its label, or a headline around the loose ends of its letters.
    """
    boxes = [attempt.box for attempt in attempts]
    index, beaten = RowIndex(boxes), set()
    for outer in sorted(range(len(boxes)), key=lambda n: area(boxes[n])):
        inside = [
            n
            for n in index.beside(boxes[outer])
            if n not in beaten
            and (area(boxes[n]), n) < (area(boxes[outer]), outer)
            and overlap_area(boxes[n], boxes[outer]) > 0.6 * area(boxes[n])
        ]
        if inside:
            theirs, own = sum(_worth(attempts[n]) for n in inside), _worth(attempts[outer])
            beaten |= {outer} if theirs > 0.7 * own else set(inside) if own else set()
    return [attempt for n, attempt in enumerate(attempts) if n not in beaten]


def _worth(attempt: Attempt) -> float:
    """Sure letters, counting little for lone ones: pieces of large letters look like those."""
    worth = 0.0
    for phrase in attempt.phrases:
        foreign = sum(2 * g.reach for g in phrase.glyphs if g.text == FOREIGN and g.score > 0.9)
        letters = phrase.sure_letters + foreign // phrase.height
        worth += letters if letters > 1 or attempt.box[3] - attempt.box[1] > 40 else letters / 4
    return worth


def _may_be_text(phrase: Phrase, strength: Pixels) -> bool:
    if phrase.sure_letters >= 3:
        return True
    return bool(phrase.glyphs) and _contrast(strength, phrase.box) >= 36


def _is_text(phrase: Phrase) -> bool:
    if not phrase.glyphs:
        return False
    return phrase.doubt <= (0.5 if phrase.sure_letters >= 2 else 0.25)


def _unread(attempts: list[Attempt], phrases: list[Phrase], strength: Pixels) -> list[Box]:
    """Boxes with strong ink that gave neither text nor plain icons."""
    boxes = [phrase.box for phrase in phrases]
    index, unread = RowIndex(boxes), []
    for attempt in attempts:
        box = attempt.box
        is_read = any(overlaps(boxes[n], box) for n in index.beside(box))
        if attempt.phrases and not is_read and _contrast(strength, box) >= 50:
            unread.append(box)
    return unread + [p.box for p in phrases if p.doubt > 0.25 and len(p.glyphs) > 3]


def _stepped(phrases: list[Phrase]) -> list[Box]:
    """A tilted line comes out as short lines, each a step above the last."""
    wordy = [phrase for phrase in phrases if phrase.sure_letters >= 2]
    index = RowIndex([phrase.box for phrase in wordy])
    steps: list[Box] = []
    for a in wordy:
        for b in (wordy[n] for n in index.beside(a.box)):
            height = min(a.height, b.height)
            gap, rise = b.box[0] - a.box[2], abs(a.middle - b.middle)
            if -height < gap < 0.5 * height and 0.25 * height < rise < 0.8 * height:
                steps += a.box, b.box
    return steps


def _clusters(boxes: list[Box], line_height: int, size: tuple[int, int]) -> list[Box]:
    """The areas where `boxes` crowd, if large enough to hold a word."""
    clusters: list[tuple[Box, list[Box]]] = []
    for box in sorted(boxes, key=lambda box: box[1]):
        extent, members = padded(box, 2 * line_height, size), [box]
        for other in [c for c in clusters[-30:] if overlaps(c[0], extent)]:
            clusters.remove(other)
            extent, members = union((extent, other[0])), members + other[1]
        clusters.append((extent, members))
    return [
        extent for extent, members in clusters if _could_hold_a_word(union(members), line_height)
    ]


def _could_hold_a_word(box: Box, line_height: int) -> bool:
    short, long = sorted((box[2] - box[0], box[3] - box[1]))
    return short >= 7 and long >= max(28, 2.5 * min(short, line_height))


def _merged(ours: list[Phrase], theirs: list[Phrase], doubtful: set[Box]) -> list[Phrase]:
    """Let the general path's phrases stand where they say more than the fast path's did."""
    boxes = [phrase.outline or phrase.box for phrase in ours]
    index, added, replaced = RowIndex(boxes), [], set()
    for phrase in theirs:
        box = phrase.outline or phrase.box
        under = [
            n
            for n in index.beside(box)
            if overlap_area(boxes[n], box) > 0.4 * min(area(boxes[n]), area(box))
        ]
        sure = sum(ours[n].sure_letters for n in under if boxes[n] not in doubtful)
        is_cut = any(
            boxes[n][0] < box[0] - 2 * ours[n].height or boxes[n][2] > box[2] + 2 * ours[n].height
            for n in under
        )
        if phrase.sure_letters > 1.15 * sure and not is_cut:
            added.append(phrase)
            replaced.update(under)
    return [phrase for n, phrase in enumerate(ours) if n not in replaced] + added
