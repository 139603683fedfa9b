"""Secrets that run on from one line to the next."""

import re
from collections.abc import Iterator

from readglass.privacy import values
from readglass.privacy.detect import find_in_text, with_fragments
from readglass.privacy.grid import Grid, Part, Secret
from readglass.privacy.spans import Span

_SOMETHING_NEW = re.compile(
    r"""(?x) [A-Za-z_][\w.-]* (=[^=] | :(\ |$) | :// | \ :?= | \()    # a field, a URL or a call
    | [-\#$>/}\]]+\                                                  # a prompt or a bullet
    | \w+@[A-Za-z][\w.-]*[:\ ]                                       # a shell's prompt
    | [A-Z]?[a-z]{3,}\                                               # a sentence
    | \d{4}-\d\d-\d\d | -{4}                                         # a log, a PEM block
    """
)
_HEX_LENGTHS = (32, 40, 64)
_HEX = r"[\da-fOl]"


def split_secrets(grid: Grid) -> Iterator[Secret]:
    """Secrets that show only when a line is joined to the next."""
    for first, head in enumerate(grid.texts):
        second = grid.below(first)
        if second is None or re.search(r"[\w=]['\"][,;)]*$|\s\S$", head):
            continue
        tail, third = grid.texts[second], grid.below(second)
        more = grid.texts[third] if third is not None and " " not in tail else ""
        cut = len(head)
        for start, end, kind in find_in_text(head + tail + more):
            before = Part(first, start, min(end, cut))
            after = Part(second, max(start - cut, 0), min(end - cut, len(tail)))
            if start < cut < end:
                if _carries_on(grid, before, after, kind):
                    yield Secret(kind, (before, after))
            elif start < cut + len(tail) and _is_told_by_the_other_line(grid, first, before, after):
                yield Secret(kind, (before if end <= cut else after,))


def _is_told_by_the_other_line(grid: Grid, first: int, before: Part, after: Part) -> bool:
    """Whether a value that is whole on one line has its name, or its `@host`, on the other."""
    head, tail = grid.texts[first], grid.texts[after.line]
    if not grid.is_longest(first) or " " in tail[: after.start].lstrip(": "):
        return False
    if "://" in head.split()[-1]:
        return True
    return before.start >= len(head) and values.is_credential(
        tail[after.start : after.end], "password"
    )


def with_tail(grid: Grid, secret: Secret) -> Secret:
    """`secret` with the starts of the following lines, for as long as it runs on."""
    parts = list(secret.parts)
    while not grid.texts[parts[-1].line][parts[-1].end :].strip("\\ "):
        adjoining = grid.adjoining(parts[-1].line)
        line = grid.below(parts[-1].line) if adjoining is None else adjoining
        if line is None or not (word := re.match(r"[!#-%(-+\--:=?-~]+", grid.texts[line])):
            break
        if adjoining is not None and not values.looks_random(word[0]):
            break
        if adjoining is None and not _carries_on(
            grid, parts[-1], Part(line, *word.span()), secret.kind
        ):
            break
        end = with_fragments(grid.texts[line], Span(0, word.end(), secret.kind)).end
        parts.append(Part(line, 0, end))
    return Secret(secret.kind, tuple(parts))


def _carries_on(grid: Grid, head: Part, tail: Part, kind: str) -> bool:
    """Whether the start of a line is the rest of a secret. The less it looks wrapped, the more
    the text itself must look like one."""
    line = grid.texts[tail.line]
    before, rest = grid.texts[head.line][head.start :], line[tail.end :]
    word = line[: tail.end].split(" ")[0]
    if word[:1] in "\"'":
        return False
    random = values.looks_random(re.split("[=:(]", word)[0])
    at_margin = grid.ends_at_margin(head.line)
    if (_SOMETHING_NEW.match(line) and not random and rest[:1] != "@") or values.is_path(word):
        return False
    if re.fullmatch(r"[\da-f]{7,}", word):  # A hash, unless it completes a hexadecimal key.
        digits = len(re.split(r"[-_]", before)[-1])
        usual_lengths = (digits in _HEX_LENGTHS) + (len(word) in _HEX_LENGTHS)
        whole = usual_lengths > at_margin
        uuid = before.count("-") == 4 and digits == 12
        return bool(re.search(f"(^|[-_]){_HEX}*$", before)) and not (whole or uuid)
    if at_margin:
        return True
    if values.is_name(word) or values.is_expression(word):
        return False
    if grid.is_longest(head.line) or before.endswith("-"):
        alone = not rest.strip("\"',;") and not values.is_common_word(word)
        closed = rest[:1] in tuple("\"'@")
        return random or closed or (alone and len(word) < 12 and bool(re.search(r"\w", word)))
    return random and kind != "password" and len(word) >= 8
