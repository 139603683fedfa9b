"""JSON whose objects know their place, so that some can be replaced and no other byte changes."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

_STRING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"?', re.DOTALL)
# A brace, the key of a string that may hold a whole image, or any other string.
_TOKEN = re.compile(
    rb'\{(?P<open>)|\}(?P<close>)|"(?P<bulky>url|image_url|data|file_data|result)"\s*:\s*(?=")|'
    + _STRING.pattern,
    re.DOTALL,
)


class Node(dict[str, Any]):
    """An object, and the bytes that it spans."""

    __slots__ = ("end", "start")
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Bulk:
    """A string that is left unparsed until it is needed. `raw` has its quotes and escapes."""

    raw: memoryview

    def __str__(self) -> str:
        return str(_loads(self.raw))


def parse(body: bytearray) -> Any:
    """The value in `body`, with `Node` for objects. Raises `ValueError` if it is not JSON.

    Numbers are all floats: nothing here needs them, and an int of any length would not parse.
    """
    view = memoryview(body)
    places: list[tuple[int, int] | Bulk] = []
    outline, copied = [], 0
    for start, end, is_bulk in _spans(body):
        places.append(Bulk(view[start:end]) if is_bulk else (start, end))
        if is_bulk:
            outline += [view[copied:start], memoryview(b"{}")]
            copied = end
    in_order = iter(places)

    # The parser finishes objects in the order in which they end, as `_spans` finds them.
    def placed(pairs: list[tuple[str, Any]]) -> Node | Bulk:
        place = next(in_order)
        if isinstance(place, Bulk):
            return place
        node = Node(pairs)
        node.start, node.end = place
        return node

    return _loads(b"".join([*outline, view[copied:]]), object_pairs_hook=placed, parse_int=float)


def spliced(body: bytearray, changes: Iterable[tuple[Node, Any]]) -> bytes:
    """`body` with a new value for each node. The nodes come in order and do not overlap."""
    view = memoryview(body)
    pieces: list[bytes | memoryview] = []
    copied = 0
    for node, value in changes:
        pieces += [view[copied : node.start], _dumps(value, view)]
        copied = node.end
    return b"".join([*pieces, view[copied:]])


def _dumps(value: Any, view: memoryview) -> bytes:
    """`value` as JSON, in which a `Node` is copied as it was written."""
    if isinstance(value, Node):
        return bytes(view[value.start : value.end])
    if isinstance(value, dict):
        members = (b"%s:%s" % (_dumps(k, view), _dumps(v, view)) for k, v in value.items())
        return b"{%s}" % b",".join(members)
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _loads(data: bytes | memoryview, **options: Any) -> Any:
    # As lenient as any upstream may be, since what does not parse is passed on with its images.
    return json.loads(str(data, "utf-8-sig", "replace"), strict=False, **options)


def _spans(body: bytearray) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each object and each bulky string, and whether it is the latter."""
    opened, at = [], 0
    while token := _TOKEN.search(body, at):
        kind, at = token.lastgroup, token.end()
        if kind == "open":
            opened.append(token.start())
        elif kind == "close":
            if not opened:
                raise ValueError("a brace closes nothing")
            yield opened.pop(), at, False
        elif kind == "bulky":
            start, at = at, _end_of_string(body, at)
            yield start, at, True


def _end_of_string(body: bytearray, start: int) -> int:
    # Looking for one byte is fifty times quicker than a pattern, and base64 holds no quote.
    quote = body.index(b'"', start + 1)
    if body[quote - 1] != ord("\\"):
        return quote + 1
    string = _STRING.match(body, start)
    assert string
    return string.end()
