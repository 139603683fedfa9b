"""Rendering an SVG, with every link to a file or URL taken out first."""

import re
import sys
import tempfile
from math import sqrt
from pathlib import Path
from xml.etree import ElementTree

import resvg_py
from PIL import ImageFont

_SVG_NAMESPACE = "http://www.w3.org/2000/svg"
_INTERNAL_LINK = re.compile(r"\s*(#[^/\\]*|data:[\w/+;=-]*;base64,[\w+/=\s]*)")
_MIN_LONG_SIDE = 512
_MAX_SIDE = 30_000
_MAX_PIXELS = 24_000_000
_PIXELS_PER_UNIT = {
    "": 1,
    "px": 1,
    "pt": 4 / 3,
    "pc": 16,
    "in": 96,
    "cm": 37.8,
    "mm": 3.78,
    "em": 16,
}


def render_svg(data: bytes) -> bytes:
    """The drawing as a PNG, at its own size unless that is very small or very large."""
    root = ElementTree.fromstring(data.lstrip())
    if root.tag == "svg":
        root.set("xmlns", _SVG_NAMESPACE)
    for element in list(root.iter()):
        for attribute, value in element.items():
            if attribute.endswith("href") and not _INTERNAL_LINK.fullmatch(value):
                del element.attrib[attribute]
        _replace_html_labels(element)
    width, height = _size(root)
    scale = max(1, _MIN_LONG_SIDE / max(width, height))
    scale = min(scale, sqrt(_MAX_PIXELS / (width * height)), _MAX_SIDE / max(width, height))

    # Text in a missing font would vanish. The renderer's last resort is its serif family, so that
    # is the one font that every installation has.
    font = ImageFont.load_default(12)
    assert isinstance(font, ImageFont.FreeTypeFont)
    linux = sys.platform == "linux"
    with tempfile.TemporaryDirectory() as folder:
        font_file = Path(folder, "fallback.ttf")
        font_file.write_bytes(font.font_bytes)
        return resvg_py.svg_to_bytes(
            ElementTree.tostring(root, encoding="unicode"),
            width=max(round(width * scale), 1),
            height=max(round(height * scale), 1),
            dpi=96,
            resources_dir=folder,
            font_files=[str(font_file)],
            serif_family=font.getname()[0],
            sans_serif_family="Liberation Sans" if linux else "Arial",
            monospace_family="DejaVu Sans Mono" if linux else "Courier New",
        )


def _replace_html_labels(parent: ElementTree.Element) -> None:
    """Mermaid writes its labels as HTML, which the renderer would leave out."""
    if parent.tag.endswith("switch"):  # It has a plain form of its own.
        return
    for index, child in enumerate(parent):
        if child.tag.endswith("foreignObject") and (words := " ".join(child.itertext()).strip()):
            x, y, width, height = (_length(child, n) for n in ("x", "y", "width", "height"))
            place = {"x": str(x + width / 2), "y": str(y + height / 2 + 5), "text-anchor": "middle"}
            parent[index] = ElementTree.Element(child.tag.replace("foreignObject", "text"), place)
            parent[index].text = words


def _length(element: ElementTree.Element, attribute: str) -> float:
    match = re.fullmatch(r"\s*(-?\d*\.?\d+(?:e\d+)?)\s*([a-z]*)\s*", element.get(attribute, ""))
    return float(match[1]) * _PIXELS_PER_UNIT.get(match[2], 0) if match else 0


def _size(root: ElementTree.Element) -> tuple[float, float]:
    width, height = _length(root, "width"), _length(root, "height")
    view = root.get("viewBox", "").replace(",", " ").split()
    if not (width > 0 and height > 0) and len(view) == 4:
        width, height = float(view[2]), float(view[3])
    return (width, height) if width > 0 and height > 0 else (1024, 1024)
