"""What an endpoint takes, and an image made to fit."""

from base64 import b64encode
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Limits:
    """The defaults are inside the limits of every known endpoint."""

    max_images: int = 8
    max_pixels: int = 2_100_000
    """The area past which the endpoint shrinks an image itself, and small text is lost."""
    max_bytes: int = 3_700_000
    max_total_bytes: int = 14_000_000
    max_tokens: int | None = None

    def tokens(self, wanted: int) -> int:
        return min(wanted, self.max_tokens or wanted)


@dataclass(frozen=True)
class Upload:
    """A PNG or JPEG with no metadata."""

    data: bytes = field(repr=False)
    media_type: str
    width: int
    height: int

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()
