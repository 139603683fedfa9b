"""How the look of a line changed, when its text did not."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from readglass.geometry import padded, shifted, union
from readglass.inspect.diff.edits import Recolouring
from readglass.inspect.diff.frame import Frame, Offset
from readglass.inspect.ink import Pixels, Rgb, cut, distance, paper_of, peak
from readglass.reader.line import Line
from readglass.results import ChangeKind


@dataclass(frozen=True)
class Look:
    kind: ChangeKind | None = None
    colours: list[Recolouring] = field(default_factory=list)
    redrawn: bool = False
    """Whether its pixels differ by no more than another way of drawing text would explain."""


def look_of(frame: Frame, a: Line, b: Line, offset: Offset) -> Look:
    old_box, new_box = a.box, b.box
    box = padded(union([shifted(a.box, *offset), b.box]), 1, frame.size)
    if frame.is_same(box, offset):
        return Look()
    papers = paper_of(frame.old, a.box), paper_of(frame.new, b.box)
    (old_width, old_height), (new_width, new_height) = (
        (x1 - x0, y1 - y0) for x0, y0, x1, y1 in (a.box, b.box)
    )
    wider = abs(new_width - old_width) - 2 - frame.slack - frame.noise // 8
    is_resized = wider > (0.09 if frame.redrawn else 0) * new_width
    is_resized |= abs(new_height - old_height) > 2 + frame.slack + 0.15 * new_height
    if not frame.redrawn and not is_resized:  # Perhaps only one word has changed.
        x, _, width, _ = cv2.boundingRect(frame.differing(box, offset))
        new_box = (box[0] + x, box[1], box[0] + x + width, box[3])
        old_box = shifted(new_box, -offset[0], -offset[1])
    old, new = cut(frame.old, old_box), cut(frame.new, new_box)
    if not old.size or not new.size:
        return Look("changed")

    colours = []
    if distance(*papers) > frame.floor:
        colours.append(Recolouring("background colour", *papers))
    inks = peak(old, papers[0]), peak(new, papers[1])
    heavier = _gain(_mass(old, papers[0]), _mass(new, papers[1]))
    is_in_place = not is_resized and not frame.redrawn and _has_same_strokes(old, new)
    if _is_other_ink(frame, inks, papers, heavier, is_in_place):
        colours.append(Recolouring("text colour", *inks))
    is_alike = not colours and heavier < 0.25 and wider < 0.03 * new_width
    if is_resized:
        return Look("resized", colours, is_alike)
    if colours:
        return Look("color", colours)
    if frame.redrawn:
        return Look("changed" if heavier > 0.33 + frame.noise / 100 else None)
    whole = [
        _mass(p, paper) for p, paper in zip(frame.patches(box, offset, 2), papers, strict=True)
    ]
    is_jitter = _gain(*whole) < 0.05 and frame.is_jitter(box, offset)
    return Look(None if is_jitter else "changed", redrawn=is_jitter or is_alike)


def _mass(patch: Pixels, paper: Rgb) -> Pixels:
    """The ink in each channel, which neither blur nor anti-aliasing adds to."""
    mass: Pixels = (np.array(cv2.mean(patch)[:3]) - paper) * patch.shape[0] * patch.shape[1]
    return mass


def _gain(a: Pixels, b: Pixels) -> float:
    """The share by which one mass is more than the other."""
    return float(np.abs(a - b).max() / max(np.abs([a, b]).max(), 1))


def _has_same_strokes(old: Pixels, new: Pixels) -> bool:
    greys = [cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY) for patch in (old, new)]
    if old.shape != new.shape:
        return False
    return bool(abs(cv2.matchTemplate(greys[0], greys[1], cv2.TM_CCOEFF_NORMED)[0, 0]) > 0.96)


def _is_other_ink(
    frame: Frame, inks: tuple[Rgb, Rgb], papers: tuple[Rgb, Rgb], heavier: float, is_in_place: bool
) -> bool:
    """Thin strokes never show their ink in full, unless they fall on the pixels as before."""
    apart = distance(*inks)
    if is_in_place and not frame.noise:
        return apart > frame.floor + 0.15 * distance(*papers)
    old, new = (np.subtract(ink, paper) for ink, paper in zip(inks, papers, strict=True))
    lengths = np.linalg.norm(old), np.linalg.norm(new)
    is_other_hue = old @ new < (0.85 if frame.noise else 0.96) * lengths[0] * lengths[1]
    if distance(*papers) > frame.floor:
        return apart > 60 + frame.noise
    is_fainter = min(lengths) < (0.9 if is_in_place else 0.7) * max(lengths)
    return (
        apart > 16 + frame.noise
        and heavier > (0.1 if is_in_place else 0.25)
        and bool(is_other_hue or is_fainter)
    )
