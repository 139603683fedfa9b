"""The ids of pasted images: `sha256:` and the first 8 or more hex digits of a digest."""

import re

_ID = re.compile(r"sha256:([0-9a-f]{8,64})(?:\.{3}|…)?", re.IGNORECASE)


def digest_of(image_id: str) -> str | None:
    """The hex digits of an id, or None if it is not one."""
    match = _ID.fullmatch(image_id)
    return match[1].lower() if match else None


def short_id(image_id: str) -> str:
    """An id, or a bare digest, in the form that models are shown."""
    return f"sha256:{image_id.removeprefix('sha256:')[:12]}"
