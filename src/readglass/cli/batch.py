"""Running one operation over many sources: on all cores, in order, and past the bad ones."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from readglass.cli.output import FAILED, say, say_json, warn
from readglass.errors import ReadglassError
from readglass.glass import Glass
from readglass.images.picture import Region
from readglass.images.sources import ANYWHERE, locate
from readglass.reader.reading import Reading

T = TypeVar("T")


def print_readings(
    sources: Sequence[str], region: Region | None, page: int, *, as_json: bool
) -> None:
    glass = Glass()
    first = True
    for name, reading in each(sources, lambda s: glass.read(s, region=region, page=page)):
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


def each(sources: Sequence[str], operation: Callable[[str], T]) -> Iterator[tuple[str, T]]:
    """Each source's name and result. Failures are reported, and end in exit status 1."""

    def named(source: str) -> tuple[str, T]:
        return locate(source, ANYWHERE).name, operation(source)

    if len(sources) == 1:
        yield named(sources[0])
        return
    from concurrent.futures import ThreadPoolExecutor

    failed = False
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 16))
    try:
        for done, future in enumerate([pool.submit(named, source) for source in sources]):
            with waiting(f"{done} of {len(sources)} done"):
                error = future.exception()
            if isinstance(error, ReadglassError):
                warn(str(error))
                failed = True
            else:
                yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    if failed:
        sys.exit(FAILED)


@contextmanager
def waiting(status: str) -> Iterator[None]:
    """Show `status` on a terminal for as long as the block runs."""
    shown = sys.stderr.isatty()
    if shown:
        print(f"{status}...", end="", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        if shown:
            print("\r" + " " * (len(status) + 3), end="\r", file=sys.stderr, flush=True)
