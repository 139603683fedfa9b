"""From an image in a request to what the engine takes, and to a key that recognises it again."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from readglass import Reach, SourceError
from readglass.images.sources import Location, load_local
from readglass.proxy.conversation import Image

REACH = Reach(by_model=True, files=False)

_URL = re.compile(rb'"https?:', re.IGNORECASE)
_BARE_BASE64 = re.compile(r"[\w+/=\s-]{24,}", re.ASCII)


def keys_of(images: Sequence[Image]) -> list[str]:
    """A digest for each image, as it is written.

    What a URL shows may change, so each mention of one is an image of its own: an old mention
    keeps its text, and a new one is fetched.
    """
    keys = []
    mentions = Counter[bytes]()
    for image in images:
        digest = hashlib.sha256(image.address.raw if image.address else b"")
        if _is_url(image):
            digest.update(image.focus.encode(errors="surrogatepass"))
            mentions[mention := digest.digest()] += 1
            digest.update(b"\0%d" % mentions[mention])
        keys.append(digest.hexdigest())
    return keys


def source_of(image: Image, limit: int) -> bytes | str:
    """The image's bytes, or its http(s) URL. Neither files nor the store's ids are opened."""
    if image.address is None:
        raise SourceError("the request holds no pixels, at most a file id. Paste the image itself.")
    try:
        address = str(image.address)
    except ValueError:
        raise SourceError("its address is not a valid JSON string.") from None
    if _is_url(image):
        return address
    if address[:5].lower() != "data:":
        if not _BARE_BASE64.fullmatch(address):
            raise SourceError("the proxy opens only base64 and http, https and data URLs.")
        address = f"data:;base64,{address}"
    data = load_local(Location("data", "the image", address), REACH, limit)
    assert isinstance(data, bytes)
    return data


def _is_url(image: Image) -> bool:
    return image.address is not None and bool(_URL.match(image.address.raw))
