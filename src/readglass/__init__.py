"""Sight for text-only models: an exact local screenshot reader, and a vision model for the rest."""

from collections.abc import Sequence
from functools import cache

from readglass.errors import (
    ModelError,
    ReaderError,
    ReadglassError,
    SettingsError,
    SourceError,
    UsageError,
)
from readglass.glass import Glass
from readglass.images.picture import Region
from readglass.images.sources import Reach, Source
from readglass.reader.line import Line
from readglass.reader.reading import Reading
from readglass.results import Answer, Note
from readglass.settings import Settings
from readglass.version import __version__

__all__ = [
    "Answer",
    "Glass",
    "Line",
    "ModelError",
    "Note",
    "Reach",
    "ReaderError",
    "ReadglassError",
    "Reading",
    "Settings",
    "SettingsError",
    "SourceError",
    "UsageError",
    "__version__",
    "ask",
    "read",
]


@cache
def _shared() -> Glass:
    return Glass()


def read(source: Source, *, region: Region | None = None, page: int = 1) -> Reading:
    """The text in an image, read on this machine. See `Glass.read`."""
    return _shared().read(source, region=region, page=page)


def ask(
    source: "Source | Sequence[Source]",
    question: str | None = None,
    *,
    region: Region | None = None,
    page: int = 1,
    model: str | None = None,
    max_tokens: int | None = None,
) -> Answer:
    """The vision model's answer about one image or several. See `Glass.ask`."""
    return _shared().ask(
        source, question, region=region, page=page, model=model, max_tokens=max_tokens
    )
