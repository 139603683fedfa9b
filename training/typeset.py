"""Sets a line of text as screens do, and notes where each character landed."""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil
from random import Random

import cv2
import numpy as np

from training import fonts
from training.alphabet import ASCII, FOREIGN, ICON, INDEX
from training.fonts import OVERSAMPLE, Face
from training.icons import random_icon

SIZES = {10: 1, 11: 3, 12: 6, 13: 6, 14: 6, 15: 3, 16: 4, 18: 2, 20: 2, 24: 2, 28: 3}
# A word that mixes a foreign alphabet with look-alikes of ours is foreign as a whole.
FOREIGN_WORD = re.compile(r"\w*[\u0370-\u1fff]+\w*")

Span = tuple[str, float, float]
"""A class, and the columns where it starts and ends."""


@dataclass(frozen=True)
class Style:
    family: str
    size: int
    weight: int
    italic: bool
    hinting: str
    whole_pixels: bool
    ligatures: bool
    tabular_figures: bool
    tracking: float
    fallbacks: tuple[str, ...]
    quirks: dict[str, tuple[float, float]]
    """Characters that are drawn wider or taller than the font has them, and by how much."""

    @property
    def mono(self) -> bool:
        return self.family in fonts.MONO or self.family in fonts.BITMAPS

    def face_for(self, character: str) -> Face:
        own = fonts.face(self.family, self.weight, self.italic)
        if character in own.characters:
            return own
        others = (fonts.face(family, self.weight) for family in self.fallbacks)
        return next((face for face in others if character in face.characters), own)


def random_style(rng: Random, mono: bool) -> Style:
    families = fonts.MONO if mono else fonts.PROPORTIONAL
    family, size = _pick(rng, families), _pick(rng, SIZES)
    hinting = _pick(rng, {"none": 5, "light": 5, "full": 1.5, "aliased": 0.25 * (size > 11)})
    if mono and rng.random() < 0.08:
        family, hinting = rng.choice(fonts.BITMAPS), "aliased"
        size = fonts.face(family).fixed_size
    return Style(
        family,
        size,
        weight=_pick(rng, {300: 0.4 * (size > 13), 400: 12, 500: 1, 700: 3}),
        italic=rng.random() < 0.07,
        hinting=hinting,
        whole_pixels=hinting in ("full", "aliased") or rng.random() < 0.4,
        ligatures=rng.random() < 0.6,
        tabular_figures=rng.random() < 0.2,
        tracking=rng.uniform(-0.025, 0.06) * size if rng.random() < 0.15 and not mono else 0,
        fallbacks=(*rng.sample(("DejaVu Sans Mono", "Hack"), mono), rng.choice(fonts.CJK))
        if rng.random() < 0.5
        else (),
        quirks=_quirks(rng, mono) if hinting != "aliased" and rng.random() < 0.35 else {},
    )


def _quirks(rng: Random, mono: bool) -> dict[str, tuple[float, float]]:
    """The ways in which typefaces differ most, to stand in for those that we do not have."""
    quirks = {c: (rng.uniform(0.9, 1.1), rng.uniform(0.96, 1.04)) for c in ASCII if c.isalpha()}
    quirks[","] = rng.uniform(0.7, 1.1), rng.uniform(0.55, 1.1)
    quirks["@"] = (rng.uniform(0.75, 1.1),) * 2
    if not mono:
        quirks["-"] = rng.uniform(0.8, 1.55), 1
        quirks |= dict.fromkeys("0123456789", (rng.uniform(0.9, 1.15), 1))
    return quirks


def _pick(rng: Random, weights: dict):
    return rng.choices(list(weights), list(weights.values()))[0]


def _stretched(bitmap: np.ndarray, top: int, across: float, down: float) -> tuple[np.ndarray, int]:
    """Scaled about the baseline, with the new distance from there up to its top."""
    rise = ceil(top * down)
    size = ceil(bitmap.shape[1] * across), ceil(len(bitmap) * down) + 1
    matrix = np.float32([[across, 0, 0], [0, down, rise - top * down + (down - 1) / 2]])
    return cv2.warpAffine(bitmap, matrix, size), rise


class Setter:
    """A canvas and a pen that moves right."""

    def __init__(self, rng: Random, style: Style) -> None:
        self.rng = rng
        self.style = replace(style, fallbacks=style.fallbacks + fonts.FALLBACKS)
        self.spans: list[Span] = []
        self.pen = 2 * style.size + (0 if style.whole_pixels else rng.random())
        self.baseline = round(2.1 * style.size)
        self._stamps = []

    def write(self, text: str, **changes) -> None:
        style = replace(self.style, **changes)
        classes = FOREIGN_WORD.sub(lambda word: FOREIGN * len(word[0]), text).replace("●", "•")
        features = {"calt": style.ligatures, "liga": style.ligatures, "tnum": style.tabular_figures}
        cell = style.face_for("0").shape("0", style.size, {})[0][2]
        done = 0
        for face, characters in groupby(text, style.face_for):
            run = "".join(characters)
            glyphs = face.shape(run, style.size, features)
            ends = [cluster for _, cluster, _ in glyphs[1:]] + [len(run)]
            for (glyph, start, advance), end in zip(glyphs, ends, strict=True):
                if style.mono and face is not style.face_for("0"):
                    advance = cell * (2 if run[start] > "\u2e80" else 1)
                bitmap, left, top = face.glyph(glyph, style.size, style.hinting)
                if (quirk := style.quirks.get(run[start:end])) and bitmap.size:
                    bitmap, top = _stretched(bitmap, top, *quirk)
                    advance *= 1 if style.mono else quirk[0]
                advance = (round(advance) if style.whole_pixels else advance) + style.tracking
                x = round(self.pen * OVERSAMPLE) + left
                self._stamps.append((bitmap, x, self.baseline - top))
                self._advance(classes[done + start : done + end], advance)
            done += len(run)

    def icon(self) -> None:
        size = self.style.size
        bitmap = random_icon(self.rng, round(size * self.rng.uniform(0.9, 1.5)))
        if bitmap.size:
            top = round(self.baseline - 0.35 * size - len(bitmap) / 2)
            self._stamps.append((bitmap, round(self.pen * OVERSAMPLE), top))
            self._advance(ICON, round(bitmap.shape[1] / OVERSAMPLE))

    def gap(self, ems: float) -> None:
        self._advance(" ", round(ems * self.style.size))

    def coverage(self) -> np.ndarray:
        """The finished line, 0 to 255."""
        size = self.style.size
        width = round(self.pen) + 3 * size
        canvas = np.zeros((round(3.6 * size), width * OVERSAMPLE), np.uint8)
        for bitmap, x, y in self._stamps:
            place = canvas[max(y, 0) : y + bitmap.shape[0], max(x, 0) : x + bitmap.shape[1]]
            if place.shape == bitmap.shape:
                np.maximum(place, bitmap, out=place)
        if self.style.hinting != "aliased" and self.rng.random() < 0.3:
            canvas = cv2.blur(canvas, (OVERSAMPLE, 1))  # LCD smoothing, seen in grey.
        return cv2.resize(canvas, (width, len(canvas)), interpolation=cv2.INTER_AREA)

    def _advance(self, characters: str, distance: float) -> None:
        """Move the pen, sharing the distance among the characters of one glyph."""
        for i, character in enumerate(characters):
            name = character if character in INDEX else FOREIGN
            start, end = (self.pen + distance * k / len(characters) for k in (i, i + 1))
            if self.spans and name == self.spans[-1][0] and name in (" ", FOREIGN, ICON):
                start = self.spans.pop()[1]
            self.spans.append((name, start, end))
        self.pen += distance
