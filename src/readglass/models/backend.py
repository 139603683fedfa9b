"""What the engine needs of a vision model, whoever makes the call."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from readglass.images.limits import Limits, Upload


@dataclass(frozen=True)
class Request:
    """One question. Its text and images are already masked, and inside the backend's limits."""

    text: str
    images: tuple[Upload, ...]
    max_tokens: int


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    """Whether the model stopped at the output limit."""


class Backend(Protocol):
    """One model at one endpoint."""

    @property
    def model(self) -> str: ...

    @property
    def endpoint(self) -> str:
        """Where the model is served. Models at one endpoint share a key and a balance."""

    @property
    def limits(self) -> Limits: ...

    async def complete(self, request: Request) -> Reply:
        """Make one attempt, or raise `ModelError`. The caller retries and keeps the deadline."""


Host = Callable[[str | None, Sequence[str]], Awaitable[Sequence[Backend]]]
"""A program's own vision models, given one of its provider ids and the models that are wanted.

With no id it offers those of the provider that the conversation already talks to, if any. With no
models it chooses. It raises `ModelError` to say why it has none.
"""
