"""Finding secrets on a screen, where one may wrap, or stand beside or under its label."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import fuzz

from readglass.privacy import values
from readglass.privacy.context import is_credential, kind_of_label
from readglass.privacy.detect import find_in_text
from readglass.privacy.spans import Span
from readglass.reader.line import Line


class Part(NamedTuple):
    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Secret:
    kind: str
    parts: tuple[Part, ...]


def find_secrets(lines: Sequence[Line], width: int) -> list[Secret]:
    """The secrets among the lines of an image that is `width` pixels wide."""
    screen = _Screen(lines, width)
    found = [
        Secret(span.kind, (Part(index, span.start, span.end),))
        for index, line in enumerate(lines)
        for span in find_in_text(line.text)
    ]
    found += [*screen.wrapped(), *screen.labelled(), *screen.private_keys()]
    return _distinct([*found, *screen.repeats(found)])


class _Screen:
    def __init__(self, lines: Sequence[Line], width: int) -> None:
        self.lines = lines
        self.width = width
        self._bands: dict[int, list[int]] = defaultdict(list)
        for index, line in enumerate(lines):
            self._bands[line.box[1] // 32].append(index)

    def _near(self, index: int, rows_up: float, rows_down: float) -> Iterator[int]:
        _, top, _, bottom = self.lines[index].box
        first, last = top - rows_up * (bottom - top), bottom + rows_down * (bottom - top)
        for band in range(int(first) // 32, int(last) // 32 + 1):
            for other in self._bands.get(band, ()):
                if other != index and first <= self.lines[other].box[1] <= last:
                    yield other

    def _below(self, index: int, rows: float = 1.2) -> int | None:
        x0, y0, x1, y1 = self.lines[index].box
        under = [
            (box[0], other)
            for other in self._near(index, 0, rows)
            if (box := self.lines[other].box)[1] > (y0 + y1) / 2 and box[0] < x1
            if box[2] > x0 - (y1 - y0) * 2
        ]
        if not under:
            return None
        first_row_ends = min(sum(self.lines[other].box[1::2]) / 2 for _, other in under)
        return min(pair for pair in under if self.lines[pair[1]].box[1] <= first_row_ends)[1]

    def _beside(self, index: int) -> int | None:
        _, y0, x1, y1 = self.lines[index].box
        right = [
            (box[0], other)
            for other in self._near(index, 1, 0)
            if (box := self.lines[other].box)[0] >= x1 - (y1 - y0)
            if min(box[3], y1) - max(box[1], y0) > 0.4 * min(box[3] - box[1], y1 - y0)
        ]
        return min(right)[1] if right else None

    def _pitch(self, index: int) -> float:
        line = self.lines[index]
        return (line.box[2] - line.box[0]) / max(len(line.text), 1)

    def _continuation(self, index: int) -> int | None:
        """The line that this one would run on into, if it is as long as its column allows."""
        line, below = self.lines[index], self._below(index)
        if below is None or len(line.text) < 16:
            return None
        _, _, right, _ = line.box
        slack = 3 * self._pitch(index)
        next_box = self.lines[below].box
        # A browser breaks a long word after a hyphen, well before the margin.
        full = next_box[2] <= right + slack or line.text.endswith(("-", "/", "\\"))
        return below if full and next_box[0] < right - 2 * slack else None

    def _at_margin(self, index: int) -> bool:
        """Whether there is proof of a margin where this line ends."""
        left, _, right, _ = self.lines[index].box
        pitch = self._pitch(index)
        edges = [self.lines[other].box[2] for other in self._near(index, 12, 12)]
        level = sum(abs(edge - right) < 0.7 * pitch for edge in edges)
        overrun = any(right + 2 * pitch < self.lines[o].box[2] and self.lines[o].box[0] < right
                      for o in self._near(index, 12, 12))  # fmt: skip
        return self.width - right < min(left, 4 * pitch) + 3 * pitch or (level > 0 and not overrun)

    def wrapped(self) -> Iterator[Secret]:
        following = {
            i: n for i in range(len(self.lines)) if (n := self._continuation(i)) is not None
        }
        for first in following:
            run = [first]
            while run[-1] in following and len(run) < 40:
                run.append(following[run[-1]])
                if " " in self.lines[run[-1]].text[:-1] and not self._is_gibberish(run[-1]):
                    break
            yield from self._across(run)

    def _is_gibberish(self, index: int) -> bool:
        text = self.lines[index].text
        return text.count(" ") <= len(text) // 16 and values.looks_random(text)

    def _across(self, run: list[int]) -> Iterator[Secret]:
        texts = [self.lines[index].text.removesuffix("\\") for index in run]
        starts = [0, *accumulate(len(text) for text in texts)]
        for span in find_in_text("".join(texts)):
            parts = [
                Part(index, max(span.start - start, 0), min(span.end - start, len(text)))
                for index, text, start in zip(run, texts, starts, strict=False)
                if span.start < start + len(text) and start < span.end
            ]
            if parts[0].line != run[0] and not self._at_margin(run[0]):
                continue
            kept = parts[:1]
            for part in parts[1:]:
                if not self._carries_on(kept[-1], part, span):
                    break
                kept.append(part)
            # With its tail refused, the head must be a secret on its own, and is found as one.
            if len(kept) > 1 or (len(parts) == 1 and self._needs_the_join(parts[0], run)):
                yield Secret(span.kind, tuple(kept))

    def _needs_the_join(self, part: Part, run: list[int]) -> bool:
        """Whether a value that lies on one line is told by a name or an `@host` on another."""
        text = self.lines[part.line].text
        value = text[part.start : part.end]
        return (
            self._at_margin(run[0])
            and (part.line != run[0] or "://" in text)
            and (is_credential(value, "password") or "://" in text + self.lines[run[0]].text)
        )

    def _carries_on(self, head: Part, tail: Part, span: Span) -> bool:
        """Whether the start of a line is the rest of a secret, and not something new."""
        line = self.lines[tail.line].text
        before, text = self.lines[head.line].text[head.start :], line[: tail.end]
        rest = line[tail.end :]
        new_field = re.match(
            r"[A-Za-z_][\w.-]*(=[^=]|:( |$)| =)|[-#$>/}\]]+ |[\w.-]+@[\w.-]+[: ]", line
        )
        if new_field and not values.looks_random(re.split("[=: ]", line)[0]) and rest[:1] != "@":
            return False
        hexadecimal = re.fullmatch(r"[\da-f-]{7,}", text)
        if hexadecimal and not re.search(r"(^|[-_])[\da-fOl]*$", before):
            return False
        if self._at_margin(head.line):
            word = text.isalpha() and len(text) > 3 and (text.islower() or text.istitle())
            return not (word and rest.startswith(" ")) and not values.is_path(text)
        if values.is_path(text) or values.is_name(text) or values.is_expression(text):
            return False
        short = len(text) < 8 and re.search(r"\w", text) and not rest.strip("\"',;")
        return values.looks_random(text) or bool(short and not values.is_common_word(text))

    def labelled(self) -> Iterator[Secret]:
        """Values in the cell beside a label, or on the line or in the column under it."""
        for index, line in enumerate(self.lines):
            label = line.text.rstrip(" :：=*\"'(\\|>")
            kind = "token" if label.lower().endswith("bearer") else kind_of_label(label[-60:])
            beside = self._beside(index)
            if (beside is not None and re.match(r"\S*[=:：]", self.lines[beside].text)) or (
                beside is not None and line.text.rstrip().endswith((":", "：", "="))
            ):
                yield from self._after(index, beside)
            if kind is None or label.lower() == "key":
                continue
            if beside is not None and (secret := self._value_in(beside, kind)):
                yield secret
                continue
            below = self._below(index, rows=3)
            while below is not None and (secret := self._value_in(below, kind)):
                yield secret
                below = self._below(below, rows=2.5) if beside is not None else None

    def _after(self, index: int, beside: int) -> Iterator[Secret]:
        """An assignment that alignment has spread over two cells."""
        head = f"{self.lines[index].text} "
        for span in find_in_text(head + self.lines[beside].text):
            if span.start >= len(head):
                yield Secret(
                    span.kind, (Part(beside, span.start - len(head), span.end - len(head)),)
                )

    def _value_in(self, index: int, kind: str) -> Secret | None:
        text = self.lines[index].text
        match = re.fullmatch(
            r"""(?:value: )?["']?(\S+?(?: \S+?)??)["',;)]*(?: (?:Copy|Show|Hide|复制|\S))*""", text
        )
        if (
            not match
            or values.is_placeholder(match[1])
            or re.match(r"[A-Za-z_]+ ?(=[^=]|: |:$)", match[1])
        ):
            return None
        if " " in match[1] and not all(
            map(values.looks_random, max([match[1].split()], key=len)[:1])
        ):
            return None
        if not is_credential(match[1].replace(" ", ""), kind):
            return None
        return Secret(kind, (Part(index, *match.span(1)),))

    def private_keys(self) -> Iterator[Secret]:
        """The lines of a PEM block, also when its top or its end is scrolled out of view."""
        below = {index: self._below(index, rows=2.5) for index in range(len(self.lines))}
        above = {after: before for before, after in below.items() if after is not None}
        for index, line in enumerate(self.lines):
            letters = re.sub("[^A-Z]", "", line.text.upper().replace("1", "I"))
            armour = "--" in line.text or (line.text.isupper() and len(letters) < 30)
            if not armour or len(letters) < 12 or fuzz.partial_ratio("PRIVATEKEY", letters) < 80:
                continue
            step = below if fuzz.partial_ratio("BEGIN", letters) >= 80 else above
            parts: list[Part] = []
            other = step.get(index)
            while other is not None and not re.search("--|KEY-|-END", self.lines[other].text):
                text = self.lines[other].text
                last = (after := below[other]) is not None and "END" in self.lines[after].text
                if (len(text) >= 16 and self._is_base64(text)) or (
                    last and (parts or step is above)
                ):
                    parts.append(Part(other, 0, len(text)))
                elif not re.match(r"(Proc-Type|DEK-Info|Version|Comment):", text):
                    break
                other = step.get(other)
            if parts:
                yield Secret("private key", tuple(sorted(parts)))

    @staticmethod
    def _is_base64(text: str) -> bool:
        return len(re.findall(r"[A-Za-z\d+/=]", text)) > 0.88 * len(text) and text.count(" ") < 6

    def repeats(self, found: Sequence[Secret]) -> Iterator[Secret]:
        """The same values where they stand again with nothing to tell them by."""
        known = {
            "".join(self.lines[p.line].text[p.start : p.end] for p in secret.parts): secret.kind
            for secret in found
        }
        for value, kind in known.items():
            if len(value) < 8 or not is_credential(value, "password"):
                continue
            for index, line in enumerate(self.lines):
                for match in re.finditer(re.escape(value), line.text) if value in line.text else ():
                    yield Secret(kind, (Part(index, *match.span()),))


def _distinct(found: Sequence[Secret]) -> list[Secret]:
    """One secret for each group of finds that overlap."""
    result: list[Secret] = []
    for secret in found:
        same = [
            other
            for other in result
            if any(
                a.line == b.line and a.start < b.end and b.start < a.end
                for a in secret.parts
                for b in other.parts
            )
        ]
        parts = {part for one in (*same, secret) for part in one.parts}
        result = [other for other in result if other not in same]
        result.append(Secret((*same, secret)[0].kind, tuple(sorted(parts))))
    return sorted(result, key=lambda secret: secret.parts)
