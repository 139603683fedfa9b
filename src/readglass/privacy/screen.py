"""All the secrets on a screen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from readglass.privacy.detect import find_in_text
from readglass.privacy.grid import Grid, Part, Secret
from readglass.privacy.labels import labelled_secrets
from readglass.privacy.pem import private_keys
from readglass.privacy.spans import Span, merged
from readglass.privacy.values import is_credential
from readglass.privacy.wraps import split_secrets, with_tail
from readglass.reader.line import Line


def find_secrets(lines: Sequence[Line], width: int) -> list[Secret]:
    """The secrets among the lines of an image that is `width` pixels wide."""
    grid = Grid(lines, width)
    found = [
        Secret(kind, (Part(index, start, end),))
        for index, text in enumerate(grid.texts)
        for start, end, kind in find_in_text(text)
    ]
    found += [*split_secrets(grid), *labelled_secrets(grid)]
    found = [*private_keys(grid), *(with_tail(grid, secret) for secret in found)]
    return _distinct([*found, *_repeats(grid, found)])


def _repeats(grid: Grid, found: Sequence[Secret]) -> Iterator[Secret]:
    """The same values where they stand again with nothing to tell them by."""
    known = {
        "".join(grid.texts[line][start:end] for line, start, end in secret.parts): secret.kind
        for secret in found
    }
    for value, kind in known.items():
        if len(value) >= 8 and is_credential(value, "password"):
            for index in (index for index, text in enumerate(grid.texts) if value in text):
                for match in re.finditer(re.escape(value), grid.texts[index]):
                    yield Secret(kind, (Part(index, *match.span()),))


def _distinct(found: Sequence[Secret]) -> list[Secret]:
    """One secret for each group of finds that overlap, of the kind that was found first."""
    result: list[Secret] = []
    for secret in found:
        same = [other for other in result if _overlap(secret, other)]
        spans = defaultdict(list)
        for line, start, end in (part for one in (*same, secret) for part in one.parts):
            spans[line].append(Span(start, end, ""))
        parts = (Part(line, s.start, s.end) for line in sorted(spans) for s in merged(spans[line]))
        result = [other for other in result if other not in same]
        result.append(Secret((*same, secret)[0].kind, tuple(parts)))
    return sorted(result, key=lambda secret: secret.parts)


def _overlap(one: Secret, other: Secret) -> bool:
    return any(
        a.line == b.line and a.start < b.end and b.start < a.end
        for a in one.parts
        for b in other.parts
    )
