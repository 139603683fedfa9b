"""Running `read`, which a plain call reaches without the option parser."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import readglass
from readglass.cli.batch import each
from readglass.cli.output import say, say_json, warn
from readglass.images.picture import Region
from readglass.reader.reading import Reading


def print_readings(
    sources: Sequence[str], region: Region | None, page: int, *, as_json: bool
) -> None:
    first = True
    for name, reading in each(sources, partial(readglass.read, region=region, page=page)):
        if as_json:
            say_json({"source": name, **_as_json(reading)})
            continue
        if len(sources) > 1:
            say(f"==> {name} <==" if first else f"\n==> {name} <==")
            first = False
        if text := reading.text:
            say(text)
        else:
            warn(f"{name}: no text found.")
        if reading.pages > 1:
            warn(f"{name}: this is page {reading.page} of {reading.pages}; --page picks another.")


def _as_json(reading: Reading) -> dict[str, Any]:
    return {
        "width": reading.width,
        "height": reading.height,
        "page": reading.page,
        "pages": reading.pages,
        "text": reading.text,
        "lines": [
            {"text": line.text, "box": line.box, "confidence": line.confidence}
            for line in reading.lines
        ],
    }
