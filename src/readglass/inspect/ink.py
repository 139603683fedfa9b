"""The colours of paper and ink, and how much compression has disturbed them."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from readglass.geometry import Box, padded
from readglass.reader.line import Line

Pixels = NDArray[Any]
Rgb = tuple[int, int, int]

_RUNS = ((1, 41), (41, 1))
_SUM = np.ones((1, 3), np.float32)


def hex_of(colour: Rgb) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def distance(a: Rgb, b: Rgb) -> int:
    return max(abs(x - y) for x, y in zip(a, b, strict=True))


def size_of(pixels: Pixels) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]


def cut(pixels: Pixels, box: Box, margin: int = 0) -> Pixels:
    x0, y0, x1, y1 = padded(box, margin, size_of(pixels))
    return pixels[y0 : max(y1, 0), x0 : max(x1, 0)]


def packed(rgb: Pixels) -> Pixels:
    """One number for each pixel."""
    four = cv2.cvtColor(np.ascontiguousarray(rgb).reshape(1, -1, 3), cv2.COLOR_RGB2RGBA)
    return four.view("<u4").reshape(rgb.shape[:-1])


def unpacked(number: int) -> Rgb:
    return number & 255, number >> 8 & 255, number >> 16 & 255


def commonest(rgb: Pixels) -> Rgb:
    step = 1 + int((rgb.size / 12_000) ** (1 / (rgb.ndim - 1)))
    sample = rgb[::step, ::step] if rgb.ndim == 3 else rgb[::step]
    values, counts = np.unique(packed(sample), return_counts=True)
    return unpacked(int(values[counts.argmax()]))


def strongest_channel(rgb: Pixels) -> Pixels:
    red, green, blue = cv2.split(rgb)
    return cv2.max(cv2.max(red, green, red), blue, red)


def spread(pixels: Pixels, side: int) -> Pixels:
    """The range of values in the square around each pixel."""
    return cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8))


def above(levels: Pixels, least: float) -> Pixels:
    """A mask of the pixels over `least`."""
    return cv2.threshold(levels, least, 255, cv2.THRESH_BINARY)[1]


def any_above(rgb: Pixels, least: int) -> Pixels:
    """A mask of the pixels with any channel over `least`."""
    return cv2.bitwise_not(cv2.inRange(rgb, np.zeros(3), np.full(3, float(least))))


def ringing(rgb: Pixels) -> int:
    """The levels of unrest beside sharp edges: 0 in a lossless screenshot, 30 in a rough JPEG."""
    height = len(rgb)
    if height > 600:
        band = min(48, max(96_000 // rgb.shape[1], 20))
        rgb = np.concatenate([rgb[at : at + band] for at in range(0, height, height // 12)])
    unrest = strongest_channel(spread(rgb, 3))
    sharp = above(unrest, max(0.4 * unrest.max(), 40))
    near, far = (cv2.dilate(sharp, np.ones((side, side), np.uint8)) for side in (3, 7))
    # Beside a panel's long edge there is often a shadow or a gradient, so letters tell more.
    long = [cv2.morphologyEx(sharp, cv2.MORPH_OPEN, np.ones(run, np.uint8)) for run in _RUNS]
    by_panels = cv2.dilate(cv2.max(*long), np.ones((15, 15), np.uint8))
    beside = unrest[far > cv2.max(near, by_panels)]
    if beside.size < 200:
        beside = unrest[far > near]
    if not beside.size:
        is_drawn = len(np.unique(packed(rgb[::3, ::3]))) <= 16
        return 0 if is_drawn else min(int(np.median(unrest[::3, ::3])), 30)
    is_lossy = np.mean((beside > 0) & (beside < 6)) > 0.25 or np.mean(beside > 0) > 0.45
    return min(max(int(np.percentile(beside, 70)), 4), 40) if is_lossy else 0


def paper_of(rgb: Pixels, box: Box) -> Rgb:
    """What lies around a line's letters, which in bold type may be less than the ink."""
    patch = cut(rgb, box, 1)
    return commonest(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]))


def inks_of(rgb: Pixels, line: Line) -> list[tuple[int, int, Rgb, Rgb]]:
    """The start and end of each run of words in one colour, with that ink and its paper."""
    runs: list[tuple[int, int, Rgb, Rgb]] = []
    words = line.words
    spans = [(word.start, word.start + len(word.text)) for word in words]
    for start, end in spans if line.edges else [(0, len(line.text))]:
        box = line.box_of(start, end)
        if not cut(rgb, box).size:
            continue
        corners = cut(rgb, box, 1)[[0, -1], [0, -1]].tolist()
        is_on_same_paper = runs and all(tuple(corner) == runs[-1][3] for corner in corners)
        paper = runs[-1][3] if is_on_same_paper else paper_of(rgb, box)
        ink = peak(cut(rgb, box), paper)
        if runs and distance(runs[-1][3], paper) <= 6 and is_same_ink(runs[-1][2], ink, paper):
            start, _, earlier, paper = runs.pop()
            ink = max(earlier, ink, key=lambda colour: distance(colour, paper))
        runs.append((start, end, ink, paper))
    return runs


def peak(patch: Pixels, paper: Rgb) -> Rgb:
    """The pixel that ink covers most. All others are a blend with the paper."""
    apart = cv2.transform(cv2.absdiff(patch, np.array([*paper, 0.0])).astype(np.uint16), _SUM)
    row, column = divmod(int(apart.argmax()), patch.shape[1])
    red, green, blue = patch[row, column].tolist()
    return red, green, blue


def is_same_ink(a: Rgb, b: Rgb, paper: Rgb) -> bool:
    """Whether one could be the other, in strokes too thin to cover a whole pixel."""
    weak, strong = sorted((a, b), key=lambda colour: distance(colour, paper))
    cover = distance(weak, paper) / max(distance(strong, paper), 1)
    blend = (p + cover * (s - p) for s, p in zip(strong, paper, strict=True))
    return cover >= 0.8 and all(abs(x - w) <= 8 for x, w in zip(blend, weak, strict=True))


def corner_radius(rgb: Pixels, box: Box) -> int | None:
    """The radius of a box's corners, from the area that they leave bare. None if it is no box."""
    patch = cut(rgb, box, 1).astype(np.float32)
    side = min(patch.shape[:2]) // 2 - 1
    if side < 5 or patch.shape[:2] != (box[3] - box[1] + 2, box[2] - box[0] + 2):
        return None
    radii = []
    for half in (patch, patch[:, ::-1]):
        outside, edge = half[0, 0], half[1, half.shape[1] // 2]
        if (contrast := np.square(edge - outside).sum()) < 25:
            return None
        cover = np.clip(
            (half[1 : side + 1, 1 : side + 1] - outside) @ (edge - outside) / contrast, 0, 1
        )
        bare = np.clip(1 - np.maximum(np.cumsum(cover, 0), np.cumsum(cover, 1)), 0, 1).sum()
        radii.append(round(float(np.sqrt(bare / (1 - np.pi / 4)))))
    return max(radii) if abs(radii[0] - radii[1]) <= 1 and max(radii) <= side + 1 else None
