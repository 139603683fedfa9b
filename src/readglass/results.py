"""What asking about an image gives."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Answer:
    """A vision model's answer or, when none gave one, the local reading."""

    text: str
    model: str | None = None
    """None if `text` is the local reading."""
    cached: bool = False
    complete: bool = True
    """False if the vision model failed or was cut off."""
    cause: str | None = None
    """Why the answer is local or incomplete."""
    masked: tuple[str, ...] = ()
    """The kind of each secret that was hidden."""
    notes: tuple[str, ...] = ()
    """What the answer does not cover, such as further pages."""


@dataclass(frozen=True, kw_only=True)
class Note:
    """What a text-only model is told in the place of a pasted image."""

    id: str
    text: str
    width: int = 0
    height: int = 0
    model: str | None = None
    """The vision model that described it. None if only this machine looked."""
    seconds: float = 0
    masked: tuple[str, ...] = ()
    cause: str | None = None
    """What went wrong, if anything did."""
    retry: bool = False
    """Whether trying again later could add to it."""
    description: str | None = None
    """A message with the description alone, to add after an earlier note that lacked it."""
