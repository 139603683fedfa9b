"""Two images on one canvas, and the tests that tell a change of pixels from noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from readglass.geometry import Box, area, inside, padded, shifted
from readglass.inspect.ink import (
    Pixels,
    above,
    any_above,
    cut,
    ringing,
    size_of,
    spread,
    strongest_channel,
)

Offset = tuple[int, int]

STILL = (0, 0)

_PAIR = np.ones((2, 2), np.uint8)
_TILE = 256
_MARGIN = 12  # The widest test looks this far around a pixel.


@dataclass(frozen=True)
class Frame:
    old: Pixels
    new: Pixels
    shared: Box
    """The part that both images cover. Past it, the smaller one's border is drawn out."""
    noise: int
    """The worse image's ringing. 0 if both are lossless."""
    redrawn: bool
    """Whether the two were drawn differently, so that like things do not have like pixels."""

    @classmethod
    def of(cls, old: Pixels, new: Pixels, old_shrunk: Pixels, new_shrunk: Pixels) -> Self:
        height, width = np.maximum(old_shrunk.shape, new_shrunk.shape)[:2].tolist()
        a, b = (
            cv2.copyMakeBorder(
                rgb, 0, height - len(rgb), 0, width - rgb.shape[1], cv2.BORDER_REPLICATE
            )
            if size_of(rgb) != (width, height)
            else rgb
            for rgb in (old_shrunk, new_shrunk)
        )
        rescaled = old is not old_shrunk or new is not new_shrunk
        bottom, right = np.minimum(old_shrunk.shape, new_shrunk.shape)[:2].tolist()
        return cls(a, b, (0, 0, right, bottom), max(ringing(old), ringing(new)), rescaled)

    def as_redrawn(self) -> Self:
        return replace(self, redrawn=True)

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.new)

    @property
    def slack(self) -> int:
        """The pixels by which a thing may seem to move when it has not."""
        return 2 if self.redrawn else 0

    @property
    def halo(self) -> int:
        """How far past its box a line's edges may reach."""
        return 3 if self.redrawn else 2

    @property
    def floor(self) -> int:
        """The levels by which a flat colour may seem to change when it has not."""
        return 5 + self.noise // 4 if self.noise else 2

    @cached_property
    def changed(self) -> Pixels:
        """Where the two differ, with nothing moved. Tiles that are equal cost next to nothing."""
        mask = np.zeros(self.new.shape[:2], np.uint8)
        for top in range(0, len(mask), _TILE):
            rows = slice(top, top + _TILE)
            apart = cv2.absdiff(self.old[rows], self.new[rows])
            x, y, width, height = cv2.boundingRect(above(apart.reshape(len(apart), -1), self.floor))
            if width:
                box = (x // 3, top + y, (x + width + 2) // 3, top + y + height)
                cut(mask, box)[:] = self._differing(box, STILL)
        return mask

    def differing(self, box: Box, offset: Offset = STILL) -> Pixels:
        """Where `box` of the new image differs from what was `offset` before it in the old."""
        return cut(self.changed, box) if offset == STILL else self._differing(box, offset)

    def is_same(self, box: Box, offset: Offset, specks: int = 0) -> bool:
        """Whether only noise tells the two apart there, even if they were drawn differently."""
        box = padded(box, 0, self.size)
        if box[0] >= box[2] or box[1] >= box[3]:
            return False
        if not self.redrawn:
            return cv2.countNonZero(self.differing(box, offset)) <= specks
        strict = replace(self, noise=max(self.noise, 8), redrawn=False)
        return cv2.countNonZero(strict._differing(box, offset)) <= specks

    def is_alike(self, box: Box, offset: Offset) -> bool:
        return not self._differing(box, offset).any()

    def is_jitter(self, box: Box, offset: Offset) -> bool:
        """Whether the strokes there are the same, each to within a pixel."""
        a, b = (cv2.cvtColor(p, cv2.COLOR_RGB2GRAY) for p in self.patches(box, offset, 2))
        return bool(_outside(a, b, 3)[1:-1, 1:-1].max() <= self.floor + 0.45 * np.ptp(b))

    def patches(self, box: Box, offset: Offset, margin: int = 0) -> tuple[Pixels, Pixels]:
        """The old and the new pixels for `box` of the new image, both of one size."""
        wide = (box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin)
        return _patch(self.old, shifted(wide, -offset[0], -offset[1])), _patch(self.new, wide)

    def share_changed(self, boxes: Sequence[Box], within: Box) -> float:
        mask = np.zeros(self.new.shape[:2], np.uint8)
        for box in filter(None, {inside(box, within) for box in boxes}):
            cut(mask, box)[:] = any_above(cv2.absdiff(*self.patches(box, STILL)), self.floor)
        count = max(cv2.countNonZero(mask), 1) if boxes else 0
        return float(f"{count / area(within):.4g}")

    def _differing(self, box: Box, offset: Offset) -> Pixels:
        a, b = self.patches(box, offset, _MARGIN)
        if np.array_equal(a, b):
            mask = np.zeros(a.shape[:2], np.uint8)
        elif self.redrawn:
            mask = self._beyond_redrawing(a, b)
        else:
            mask = self._beyond_noise(a, b)
        return mask[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]

    def _beyond_noise(self, a: Pixels, b: Pixels) -> Pixels:
        """Ringing and anti-aliasing grow with the contrast nearby, and cancel out in a blur."""
        greys = [cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for rgb in (a, b)]
        reach = 11 if self.noise else 5  # Ringing fills a block of eight pixels.
        contrast = cv2.max(spread(greys[0], reach), spread(greys[1], reach))
        apart = cv2.absdiff(*(cv2.GaussianBlur(grey, (3, 3), 0) for grey in greys))
        allowed = cv2.convertScaleAbs(
            contrast, alpha=0.2 if self.noise else 0.16, beta=self.floor + self.noise / 4
        )
        mask = cv2.compare(apart, allowed, cv2.CMP_GT)
        if self.noise:
            return cv2.max(mask, self._tinted(a, b, contrast))
        return cv2.max(cv2.max(mask, self._shaded(*greys)), self._of_other_hue(a, b, contrast))

    def _shaded(self, a: Pixels, b: Pixels) -> Pixels:
        """New shades that blend nothing nearby, and that nothing nearby makes up for."""
        balance = cv2.absdiff(cv2.blur(a, (5, 5)), cv2.blur(b, (5, 5)))
        total = cv2.blur(cv2.absdiff(a, b), (5, 5))
        is_even = cv2.compare(cv2.convertScaleAbs(balance, alpha=1.25, beta=1), total, cv2.CMP_GE)
        return above(cv2.min(_outside(a, b, 3), is_even), self.floor)

    def _of_other_hue(self, a: Pixels, b: Pixels, contrast: Pixels) -> Pixels:
        """A colour may change and keep its shade."""
        apart = strongest_channel(cv2.absdiff(a, b))
        allowed = cv2.convertScaleAbs(contrast, alpha=0.75, beta=self.floor)
        return cv2.compare(apart, allowed, cv2.CMP_GT)

    def _tinted(self, a: Pixels, b: Pixels, contrast: Pixels) -> Pixels:
        """Colour is compared in blocks, since JPEG keeps little of its detail."""
        height, width = contrast.shape
        x, y, detail = (
            cv2.resize(
                p[: height // 4 * 4, : width // 4 * 4], None, None, 0.25, 0.25, cv2.INTER_AREA
            )
            for p in (a, b, contrast)
        )
        coarse = strongest_channel(cv2.max(spread(x, 5), spread(y, 5)))
        detail = cv2.dilate(detail, np.ones((3, 3), np.uint8))
        allowed = cv2.addWeighted(coarse, 0.05 + self.noise / 300, detail, 0.09, self.floor)
        apart = strongest_channel(cv2.absdiff(cv2.blur(x, (3, 3)), cv2.blur(y, (3, 3))))
        blocks = cv2.compare(apart, allowed, cv2.CMP_GT)
        blocks = cv2.dilate(cv2.erode(blocks, _PAIR, anchor=(0, 0)), _PAIR, anchor=(1, 1))
        if not blocks.any():
            return np.zeros_like(contrast)
        mask = cv2.resize(blocks, (width, height), interpolation=cv2.INTER_NEAREST)
        return cv2.min(mask, any_above(cv2.absdiff(a, b), self.floor))

    def _beyond_redrawing(self, a: Pixels, b: Pixels) -> Pixels:
        """Colours that the other image has nowhere within the slack."""
        is_rough = any_above(cv2.max(spread(a, 3), spread(b, 3)), self.floor)
        a, b = (cv2.blur(rgb, (3, 3)) for rgb in (a, b))
        contrast = cv2.min(strongest_channel(cv2.max(spread(a, 7), spread(b, 7))), is_rough)
        allowed = cv2.convertScaleAbs(contrast, alpha=0.45, beta=self.floor + self.noise + 2)
        return cv2.compare(strongest_channel(_outside(a, b, 5)), allowed, cv2.CMP_GT)


def _outside(a: Pixels, b: Pixels, side: int) -> Pixels:
    """How far each image's pixel lies outside the range of the other's around it."""
    square = np.ones((side, side), np.uint8)
    gaps = [
        cv2.max(cv2.subtract(x, cv2.dilate(y, square)), cv2.subtract(cv2.erode(y, square), x))
        for x, y in ((a, b), (b, a))
    ]
    return cv2.max(*gaps)


def _patch(rgb: Pixels, box: Box) -> Pixels:
    """`box` of `rgb`, whose border is drawn out as far as the box goes."""
    (width, height), (x0, y0, x1, y1) = size_of(rgb), box
    left, top = min(max(x0, 0), width - 1), min(max(y0, 0), height - 1)
    part = rgb[top : max(min(y1, height), top + 1), left : max(min(x1, width), left + 1)]
    wide, tall = x1 - x0 - part.shape[1], y1 - y0 - len(part)
    if not wide and not tall:
        return part
    above, beside = min(max(-y0, 0), tall), min(max(-x0, 0), wide)
    return cv2.copyMakeBorder(
        part, above, tall - above, beside, wide - beside, cv2.BORDER_REPLICATE
    )
