"""Finds, shapes and draws the fonts that fonts.toml lists."""

import ctypes
import gzip
import io
import subprocess
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

import freetype
import numpy as np
import uharfbuzz as harfbuzz
from fontTools.ttLib import TTFont

OVERSAMPLE = 3
"""Glyphs are drawn this many times too wide, which gives subpixel places and LCD smoothing."""

_FAMILIES = tomllib.loads(Path(__file__).with_name("fonts.toml").read_text())
MONO, PROPORTIONAL = (
    {family: int(share) for share, families in _FAMILIES[kind].items() for family in families}
    for kind in ("mono", "proportional")
)
WITH_LIGATURES = ("JetBrains Mono", "Fira Code", "cascadia-code") * 3 + ("victor-mono", "iosevka")
CJK = ("Noto Sans CJK SC", "Noto Serif CJK SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei")
ICONS = ("Material Design Icons", "FontAwesome")
FALLBACKS = ("DejaVu Sans", "Symbola", "Noto Sans CJK SC", "FreeSerif")
BITMAPS = (
    *("6x13", "6x13", "6x13", "7x13", "7x14", "8x13", "9x15", "9x15B", "9x18", "10x20"),
    *(f"ter-u{size}_unicode" for size in ("14n", "16n", "16b", "20n")),
)

WEB_FONTS = Path(__file__).parent / "build/node_modules/@fontsource"
HINTING = {
    "none": freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP,
    "light": freetype.FT_LOAD_TARGET_LIGHT | freetype.FT_LOAD_NO_BITMAP,
    "full": freetype.FT_LOAD_TARGET_NORMAL | freetype.FT_LOAD_NO_BITMAP,
    "aliased": freetype.FT_LOAD_TARGET_MONO,
}


class Face:
    """One font file, ready to shape and draw."""

    def __init__(self, data: bytes, index: int = 0) -> None:
        self._face = freetype.Face(io.BytesIO(data), index)
        self.characters = frozenset(chr(code) for code, glyph in self._face.get_chars() if glyph)
        self.fixed_size = None if self._face.is_scalable else self._face.available_sizes[0].height
        if not self.fixed_size:
            self._shaper = harfbuzz.Font(harfbuzz.Face(data, index))
        self._glyphs = {}

    def shape(self, text: str, size: float, features: dict[str, bool]):
        """Each glyph's id, the offset of its first character, and its advance in pixels."""
        if self.fixed_size:
            advance = self._face.available_sizes[0].width
            return [(self._face.get_char_index(c), i, advance) for i, c in enumerate(text)]
        buffer = harfbuzz.Buffer()
        buffer.add_codepoints([ord(c) for c in text])
        buffer.guess_segment_properties()
        buffer.direction = "ltr"
        harfbuzz.shape(self._shaper, buffer, features)
        scale = size / self._face.units_per_EM
        return [
            (info.codepoint, info.cluster, position.x_advance * scale)
            for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        ]

    def glyph(self, glyph: int, size: float, hinting: str):
        """Oversampled coverage, and its left and top measured from the pen."""
        key = glyph, size, hinting
        if key not in self._glyphs:
            if len(self._glyphs) > 20_000:
                self._glyphs.clear()
            self._glyphs[key] = self._draw(*key)
        return self._glyphs[key]

    def _draw(self, glyph: int, size: float, hinting: str):
        face, aliased = self._face, bool(self.fixed_size) or hinting == "aliased"
        if self.fixed_size:
            face.select_size(0)
        else:
            face.set_char_size(0, round(size * 64))
        widen = freetype.Matrix((1 if aliased else OVERSAMPLE) << 16, 0, 0, 1 << 16)
        face.set_transform(widen, freetype.Vector(0, 0))
        face.load_glyph(glyph, freetype.FT_LOAD_RENDER | HINTING["aliased" if aliased else hinting])
        slot = face.glyph
        bitmap = slot.bitmap._FT_Bitmap
        data = ctypes.string_at(bitmap.buffer, bitmap.rows * bitmap.pitch)
        rows = np.frombuffer(data, np.uint8).reshape(bitmap.rows, bitmap.pitch)
        if not aliased:
            return rows[:, : bitmap.width], slot.bitmap_left, slot.bitmap_top
        bits = np.unpackbits(rows, axis=1)[:, : bitmap.width] * 255
        return bits.repeat(OVERSAMPLE, axis=1), slot.bitmap_left * OVERSAMPLE, slot.bitmap_top


@cache
def face(family: str, weight: int = 400, italic: bool = False) -> Face:
    """The family's nearest face."""
    if family in BITMAPS:
        return Face(
            gzip.decompress(Path(f"/usr/share/fonts/X11/misc/{family}.pcf.gz").read_bytes())
        )
    nearest = min(_files()[family], key=lambda f: 1000 * (f[1] != italic) + abs(f[0] - weight))
    return _load(*nearest[2:])


@cache
def _load(path: str, index: int) -> Face:
    if not path.endswith(".woff"):
        return Face(Path(path).read_bytes(), index)
    font, plain = TTFont(path), io.BytesIO()
    font.flavor = None
    font.save(plain)
    return Face(plain.getvalue())


@cache
def _files() -> dict[str, list[tuple[int, bool, str, int]]]:
    """Family: (weight, italic, path, index in the file) of each face."""
    families = defaultdict(list)
    listing = subprocess.check_output(
        ["fc-list", "-f", "%{family[0]}|%{weight}|%{slant}|%{index}|%{file}\n", ":variable=false"],
        text=True,
    )
    for row in sorted(listing.splitlines()):
        family, weight, slant, index, path = row.split("|")
        if path.endswith((".ttf", ".otf", ".ttc")) and int(index) < 1 << 16:
            css_weight = np.interp(float(weight), [0, 50, 80, 100, 200], [100, 300, 400, 500, 700])
            families[family].append((css_weight, slant != "0", path, int(index)))
    for path in sorted(WEB_FONTS.glob("*/files/*-latin-[0-9]*.woff")):
        *_, weight, style = path.stem.split("-")
        families[path.parent.parent.name].append((int(weight), style == "italic", str(path), 0))
    return dict(families)
