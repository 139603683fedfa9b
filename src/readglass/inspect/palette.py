"""Exact colours, their shares, and the contrast of text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import floor

import cv2
import numpy as np
from PIL import Image

from readglass.geometry import Box, scaled, shifted
from readglass.inspect.ink import (
    Pixels,
    Rgb,
    cut,
    distance,
    hex_of,
    inks_of,
    is_same_ink,
    packed,
    ringing,
    unpacked,
)
from readglass.reader.line import Line
from readglass.results import Color, Palette, TextColor

MOST_COLORS = 16

_MOST_PAIRS = 12
_MOST_PLACED = 8
_LARGE = 3_000_000  # Past this many pixels, the shades of photos are taken from a sample.
_LEAST_PATCH = 64  # Pixels: a status dot counts, however large the screen.
_LONG_RUN = 16  # No letter has a stroke this long that is all one blend.
_LOSSY = "The image is compressed or a photo, so its colours may be a few levels off."

Pair = tuple[Rgb, Rgb]


def palette_of(image: Image.Image, box: Box, lines: Sequence[Line]) -> Palette:
    part = image if box == (0, 0, *image.size) else image.crop(box)
    rgb = np.asarray(part)
    numbers = packed(rgb)
    noise = ringing(rgb)
    lines = [line.shifted(-box[0], -box[1]) for line in lines]
    pairs = _text_pairs(rgb, lines, noise)
    inks = [ink for ink, _ in pairs][:4]
    return Palette(
        colors=tuple(_colors(numbers, box, lines, inks, noise)),
        text=tuple(
            _text_color(pair, text, shifted(place, *box[:2]))
            for pair, (text, place) in list(pairs.items())[:_MOST_PAIRS]
        ),
        notes=(_LOSSY,) if noise else (),
    )


def contrast(a: Rgb, b: Rgb) -> float:
    """The WCAG 2 contrast ratio."""
    dark, light = sorted(map(_luminance, (a, b)))
    return (light + 0.05) / (dark + 0.05)


def _luminance(colour: Rgb) -> float:
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in (level / 255 for level in colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _text_color(pair: Pair, text: str, box: Box) -> TextColor:
    ratio = floor(contrast(*pair) * 100 + 1e-6) / 100  # WCAG lets nothing pass by rounding.
    return TextColor(
        text=text,
        box=box,
        foreground=hex_of(pair[0]),
        background=hex_of(pair[1]),
        contrast=ratio,
        level="AAA"
        if ratio >= 7
        else "AA"
        if ratio >= 4.5
        else "AA large"
        if ratio >= 3
        else "fail",
    )


def _text_pairs(rgb: Pixels, lines: Sequence[Line], noise: int) -> dict[Pair, tuple[str, Box]]:
    """Each ink and paper with its first text, the most used first."""
    runs = [
        (line, start, end, ink, paper)
        for line in lines
        for start, end, ink, paper in inks_of(rgb, line)
        if distance(ink, paper) > 8 and not line.text[start:end].startswith("[masked")
    ]
    # An ink that fills several pixels is certain. A thin one may be a blend of a certain one.
    solid = Counter[Pair]()
    for line, start, end, ink, paper in runs:
        filled = cv2.inRange(cut(rgb, line.box_of(start, end)), np.array(ink), np.array(ink))
        solid[ink, paper] = max(solid[ink, paper], cv2.countNonZero(filled))
    true: dict[Pair, Pair] = {}
    for ink, paper in sorted(solid, key=lambda pair: -distance(*pair)):
        is_thin = noise or solid[ink, paper] < 6
        stronger = (
            pair
            for pair in dict.fromkeys(true.values())
            if is_thin
            and distance(pair[1], paper) <= noise
            and (is_same_ink(pair[0], ink, paper) or distance(pair[0], ink) <= 2 * noise)
        )
        true[ink, paper] = min(stronger, key=lambda p: distance(p[0], ink), default=(ink, paper))
    letters, first = Counter[Pair](), dict[Pair, tuple[str, Box]]()
    for line, start, end, ink, paper in runs:
        letters[true[ink, paper]] += end - start
        first.setdefault(true[ink, paper], (line.text[start:end], line.box_of(start, end)))
    return {pair: first[pair] for pair, _ in letters.most_common()}


def _colors(
    numbers: Pixels, box: Box, lines: Sequence[Line], inks: Sequence[Rgb], noise: int
) -> list[Color]:
    step = 1 if numbers.size < _LARGE else 3
    sample = np.ascontiguousarray(numbers[::step, ::step])
    rest = np.ones(sample.shape, np.uint8)
    colors: list[Color] = []
    flat = _flat(numbers, inks, noise)
    for colour in flat:
        # Compression scatters a flat colour over its neighbours.
        others = (distance(colour, other) for other in flat if other != colour)
        reach = min(noise, 12, (min(others, default=255) - 1) // 2)
        own = _pixels_of(numbers, colour, reach)
        rest &= _pixels_of(sample, colour, reach) == 0
        if count := cv2.countNonZero(own):
            is_fill = colour not in inks or count > 0.05 * numbers.size
            is_placed = is_fill and len(colors) < _MOST_PLACED
            patch = shifted(_largest_patch(own), *box[:2]) if is_placed else None
            colors.append(Color(hex=hex_of(colour), share=count / numbers.size, box=patch))
    has_fills = sum(color.share for color in colors) > 0.25
    for line in lines if has_fills else ():
        cut(rest, scaled(line.box, 1 / step), (8 if noise else 1) // step)[:] = 0
    colors += _blends(sample[..., np.newaxis].view(np.uint8)[..., :3], rest, has_fills)
    colors.sort(key=lambda color: -color.share)
    return [
        Color(hex=c.hex, share=round(c.share, 6), exact=c.exact, box=c.box)
        for c in colors[:MOST_COLORS]
    ]


def _pixels_of(numbers: Pixels, colour: Rgb, reach: int) -> Pixels:
    """A mask of the pixels within `reach` levels of `colour`."""
    if not reach:
        is_equal: Pixels = numbers == packed(np.array([colour], np.uint8))[0]
        return is_equal.view(np.uint8)
    middle = np.array([*colour, 255.0])
    return cv2.inRange(numbers[..., np.newaxis].view(np.uint8), middle - reach, middle + reach)


def _flat(numbers: Pixels, inks: Sequence[Rgb], noise: int) -> list[Rgb]:
    """The colours of fills, rules and text, which are not steps of a gradient."""
    if numbers.size <= 16:
        return [unpacked(number) for number in np.unique(numbers).tolist()]
    sample = _in_flat_places(numbers, with_rules=not noise)
    step = _step(numbers)
    values, counts = np.unique(sample, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:2000]
    colours = np.array([unpacked(value) for value in values[order].tolist()]).reshape(-1, 3)
    counts = counts[order] * step
    least = max(min(_LEAST_PATCH / 2, numbers.size / 200), numbers.size / 2000 if noise else 0)
    flat: list[Rgb] = []
    for at, count in enumerate(counts[:200].tolist()):
        apart = np.abs(colours - colours[at]).max(1)
        like = counts[apart <= (8 if noise else 3)]
        is_alone = count >= 0.5 * like.sum() or (not noise and len(like) <= 2)
        if count >= max(least, 6 * (step - 1)) and (
            is_alone or (count == like.max() and count > numbers.size / 10)
        ):
            flat.append((int(colours[at][0]), int(colours[at][1]), int(colours[at][2])))
    return list(dict.fromkeys([*flat[:MOST_COLORS], *inks]))


def _step(numbers: Pixels) -> int:
    """One that does not divide the width meets every row and column, so no thin rule is lost."""
    primes = (5, 7, 11, 13) if numbers.size < _LARGE else (37, 41, 43, 47)
    steps = (step for step in primes if numbers.shape[1] % step)
    return 1 if numbers.size < _LARGE // 4 else next(steps, 1)


def _in_flat_places(numbers: Pixels, with_rules: bool) -> Pixels:
    """A sample of the pixels that lie in a patch, or on a long line, of their own colour."""
    height, width = numbers.shape
    pixels = numbers.ravel()
    shapes = [[1, 2, width, width + 1, width + 2, 2 * width, 2 * width + 2]]
    for length, stride in ((width, 1), (height, width)) if with_rules else ():
        shapes.append([stride * n for n in range(1, min(length, _LONG_RUN), 2)])
    places = np.arange(0, len(pixels), _step(numbers))
    own, is_flat = pixels[places], np.zeros(len(places), bool)
    for offsets in filter(None, shapes):
        left = np.flatnonzero(~is_flat & (places + max(offsets) < len(pixels)))
        for offset in offsets:
            left = left[pixels[offset:][places[left]] == own[left]]
        is_flat[left] = True
    sample: Pixels = own[is_flat]
    return sample


def _largest_patch(mask: Pixels) -> Box:
    rows = np.flatnonzero(mask.max(1))
    band = mask[rows[0] : rows[-1] + 1]
    outlines, _ = cv2.findContours(band, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    x, y, width, height = max(map(cv2.boundingRect, outlines), key=lambda r: r[2] * r[3])
    return shifted((x, y, x + width, y + height), 0, int(rows[0]))


def _blends(rgb: Pixels, rest: Pixels, has_fills: bool) -> Iterator[Color]:
    """The main shades of photos and gradients. The soft edges of letters are neither."""
    if has_fills:
        rest = cv2.morphologyEx(rest, cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
    share = cv2.countNonZero(rest) / rest.size
    if share < 0.01:
        return
    step = 1 + int((share * rest.size / 6000) ** 0.5) // 2 * 2  # Odd, for the sake of stripes.
    sample = rgb[::step, ::step][rest[::step, ::step] > 0]
    if not len(sample):
        return
    shades = Image.fromarray(sample[np.newaxis]).quantize(6, Image.Quantize.MAXCOVERAGE, kmeans=8)
    groups: dict[Rgb, int] = {}
    labels = np.asarray(shades)[0]
    for label in np.argsort(-np.bincount(labels))[: len(np.unique(labels))]:
        red, green, blue = sample[labels == label].mean(0).round().astype(int).tolist()
        like = (shade for shade in groups if distance(shade, (red, green, blue)) < 16)
        shade = next(like, (red, green, blue))
        groups[shade] = groups.get(shade, 0) + int(np.sum(labels == label))
    for shade, count in groups.items():
        if (own := share * count / len(sample)) >= 0.005:
            is_one = bool((sample == shade).all(1).sum() == count)
            yield Color(hex=hex_of(shade), share=own, exact=is_one)
