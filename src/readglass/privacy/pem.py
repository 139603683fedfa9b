"""The lines of a private key, also when its top or its end is scrolled out of view."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from readglass.privacy.grid import Grid, Part, Secret
from readglass.privacy.values import looks_random

_HEADER = re.compile(r"(Proc-Type|DEK-Info|Version|Comment):")


def private_keys(grid: Grid) -> Iterator[Secret]:
    edges = {index: edge for index, text in enumerate(grid.texts) if (edge := _edge(text))}
    if not edges:
        return
    below = {index: grid.below(index, rows=2.5) for index in range(len(grid.texts))}
    above = {after: before for before, after in below.items() if after is not None}
    for index, edge in edges.items():
        step = below if edge == "BEGIN" else above
        body: list[int] = []
        other = step.get(index)
        while other is not None and other not in edges:
            if _could_be_base64(grid.texts[other]):
                body.append(other)
            elif not _HEADER.match(grid.texts[other]):
                break
            other = step.get(other)
        # With no other edge in view, the key ends where the lines stop looking like it.
        while body and other not in edges and not _is_key_material(grid.texts[body[-1]]):
            body.pop()
        if any(looks_random(grid.texts[line]) for line in body):
            parts = (Part(line, 0, len(grid.texts[line])) for line in body)
            yield Secret("private key", tuple(parts if edge == "BEGIN" else reversed([*parts])))


def _edge(text: str) -> str | None:
    letters = re.sub("[^A-Z]", "", re.sub("[1l]", "I", text).upper())
    armour = "--" in text or (len(letters) < 30 and "PRIVATE" in text)
    if not armour or len(letters) < 12 or fuzz.partial_ratio("PRIVATEKEY", letters) < 80:
        return None
    return "BEGIN" if fuzz.partial_ratio("BEGIN", letters) >= 80 else "END"


def _could_be_base64(text: str) -> bool:
    strays = len(re.findall(r"[^A-Za-z\d+/=]", text))
    return strays <= 1 + len(text) // 16 and not re.search(
        r"^\W |: |_.*=\w|=\w{3}| [a-z]{3,} ", text
    )


def _is_key_material(text: str) -> bool:
    hexadecimal = re.fullmatch(r"[\da-f-]{12,}", text)
    return text.endswith("=") or (not hexadecimal and bool(re.search(r"\d|[a-z][A-Z]|\+", text)))
