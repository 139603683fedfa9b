"""An endless seeded stream of strips with their labels."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from readglass.reader.strips import FRAME_WIDTH, cut_strip
from training import fonts, wear
from training.alphabet import BLANK, FOREIGN, ICON, INDEX
from training.texts import Texts
from training.typeset import Setter, Span, random_style

# Kind of line: how often it comes, and how often it is set in a monospace font.
KINDS = {
    "code": (20, 0.85),
    "prose": (19, 0.12),
    "tokens": (21, 0.6),
    "label": (11, 0.1),
    "lone": (15, 0.5),
    "operators": (2, 1),
    "accented": (5, 0.15),
    "jumble": (2, 0.7),
    "drawing": (2, 1),
    "chinese": (7, 0.2),
    "other_script": (0.6, 0.1),
    "badge": (4, 0.2),
    "icons": (6, 0),
    "shapes": (2, 0),
    "askew": (0.7, 0.2),
    "cut_off": (0.6, 0.4),
}
BATCH_PIXELS = 3072
MAX_WIDTH = 640


class Sample(NamedTuple):
    ink: np.ndarray
    spans: list[Span]
    """In frames."""
    mono: float
    """1 or 0, or NaN where the line is too short to tell."""


class Batch(NamedTuple):
    ink: np.ndarray
    classes: np.ndarray
    """Those that each line uses, blank first. `labels` and `allowed` index into this."""
    labels: np.ndarray
    lengths: np.ndarray
    allowed: np.ndarray
    """Which classes each frame may emit."""
    mono: np.ndarray


def samples(seed: int) -> Iterator[Sample]:
    rng = Random(seed)
    texts = Texts(rng)
    kinds, weights = list(KINDS), [weight for weight, _ in KINDS.values()]
    while True:
        sample = _sample(rng, texts, rng.choices(kinds, weights)[0])
        if sample and sample.ink.shape[1] <= MAX_WIDTH:
            yield sample


def batches(seed: int) -> Iterator[Batch]:
    """Batches of one width each."""
    waiting = defaultdict(list)
    for sample in samples(seed):
        width = sample.ink.shape[1]
        waiting[width].append(sample)
        if len(waiting[width]) * width >= BATCH_PIXELS:
            yield _batch(waiting.pop(width))


def _sample(rng: Random, texts: Texts, kind: str) -> Sample | None:
    setter = Setter(rng, random_style(rng, mono=rng.random() < KINDS[kind][1]))
    if kind == "operators":
        family = rng.choice(fonts.WITH_LIGATURES)
        setter.style = replace(setter.style, family=family, hinting="light")
    size, mono = setter.style.size, float("nan")
    if kind == "shapes":
        coverage = wear.shapes(rng, size)
    elif kind == "askew":
        setter.write(texts.label())
        coverage = _askew(rng, setter.coverage(), size)
    elif kind == "cut_off":  # A line scrolled half out of its pane has no right reading.
        setter.write(texts.prose())
        coverage, cut = setter.coverage(), setter.baseline - round(size * rng.uniform(0.25, 0.45))
        coverage[slice(cut, None) if rng.random() < 0.5 else slice(cut + size // 8)] = 0
    elif kind == "badge":
        badge = _write_badge(rng, setter, texts)
        coverage = wear.with_badge(rng, setter.coverage(), badge, size, setter.baseline)
    else:
        mono = _write(rng, setter, texts, kind)
        coverage = setter.coverage()
    faintest = 12 if kind == "badge" and rng.random() < 0.6 else 50
    x, y, width, height = cv2.boundingRect((coverage > faintest).view(np.uint8))
    if not width or not (setter.spans or kind == "shapes"):
        return None
    box, spans = (x, y, x + width, y + height), setter.spans
    if kind == "drawing" and rng.random() < 0.7:  # Trunks run on past the line's own rows.
        box = (
            x,
            setter.baseline - round(0.76 * size),
            x + width,
            setter.baseline + round(0.2 * size),
        )
    if kind in ("shapes", "askew", "cut_off"):
        spans = [(FOREIGN if kind == "askew" else ICON, x, x + width)]

    grey = wear.paint(rng, coverage, box, spans, size, setter.baseline)
    grey, across, down = wear.degrade(rng, grey, size)
    strip = cut_strip(grey, _as_found(rng, box, size, setter.baseline, (across, down)))
    in_frames = [
        (name, *((x * across - strip.left) * strip.zoom / FRAME_WIDTH for x in (start, end)))
        for name, start, end in spans
    ]
    return Sample(strip.ink, in_frames, mono)


def _write(rng: Random, setter: Setter, texts: Texts, kind: str) -> float:
    """Set one line, and say whether it is monospace."""
    if kind == "icons":
        setter.icon()
        for _ in range(rng.choice((0, 0, 0, 1, 2))):
            setter.gap(rng.uniform(0.3, 1.2))
            setter.icon()
        return float("nan")
    text, mono = getattr(texts, kind)(), float(setter.style.mono)
    if kind in ("code", "prose", "tokens") and rng.random() < (0.12 if mono else 0.04):
        text = texts.twisted(text, setter.style.mono)
    icons = rng.random() / (4 if kind == "label" else 1)
    if icons < 0.04:
        setter.icon()
        setter.gap(rng.uniform(0.2, 1))
    words = text.split(" ")
    if len(words) > 2 and rng.random() < 0.3:
        at = rng.randrange(1, len(words) - 1)
        changes = rng.choice(({"weight": 700}, {"italic": True}, {}, {}))
        if not changes and not mono:  # Inline code.
            changes = {"family": rng.choice(list(fonts.MONO)[:8])}
            words[at] = texts.identifier()
        setter.write(" ".join(words[:at]) + " ")
        if rng.random() < 0.2:
            setter.gap(rng.uniform(0.2, 1.2))
        setter.write(words[at], **changes)
        text = rng.choice((" ",) * 5 + (", ", ". ")) + " ".join(words[at + 1 :])
    setter.write(text)
    if 0.03 < icons < 0.05:
        setter.gap(rng.uniform(0.25, 1))
        setter.icon()
    return mono if len(setter.spans) > 3 else float("nan")


def _write_badge(rng: Random, setter: Setter, texts: Texts) -> tuple[int, int]:
    """Set a word with room around it, alone or in a sentence, and give the columns of that room."""
    padding = rng.uniform(0.25, 0.9)
    if rng.random() < 0.6:
        setter.write(texts.prose()[-14:].strip() or "a")
        setter.gap(rng.uniform(0.25, 0.6) + padding)
    left = setter.pen - padding * setter.style.size
    make = rng.choices((texts.label, texts.lone, texts.identifier, texts.chinese), (4, 3, 3, 1))[0]
    setter.write(make()[:14].strip())
    right = setter.pen + padding * setter.style.size
    if padding < 0.5 and rng.random() < 0.3:
        setter.pen = right
        setter.write(rng.choice(",.") + " " + texts.label()[:10].strip())
    elif rng.random() < 0.5:
        setter.gap(rng.uniform(0.25, 0.6) + padding)
        setter.write(texts.prose()[:14].strip() or "a")
    return round(left), round(right)


def _askew(rng: Random, coverage: np.ndarray, size: int) -> np.ndarray:
    """Text that is not one level line: the general reader's work."""
    kind = rng.randrange(3)
    if kind == 0:
        return coverage[::-1, ::-1].copy()
    if kind == 1:
        return np.maximum(coverage, np.roll(coverage, (-size, size // 2), (0, 1)))
    turned = np.rot90(coverage, rng.choice((1, 3)))
    return np.pad(turned[2 * size : 4 * size], ((size, size), (size, size)))


def _as_found(rng: Random, box, size: int, baseline: int, zooms: tuple[float, float]):
    """The box as the line finder might give it: tight, loose, or a pixel off."""
    x0, y0, x1, y1 = box
    if rng.random() < 0.3:  # As tall as a longer line of the same text would be.
        y0 = min(y0, baseline - size * rng.uniform(0.7, 0.82))
        y1 = max(y1, baseline + size * rng.choice((0, 0.2, 0.25)))
    grow = max(0, size * rng.uniform(0.55, 1) - (y1 - y0)) / 2
    y0, y1 = y0 - grow, y1 + grow
    if rng.random() < 0.1:
        y0, y1 = y0 - size * rng.uniform(0, 0.3), y1 + size * rng.uniform(0, 0.3)
    if rng.random() < 0.08:
        x0, x1 = x0 - size * rng.random(), x1 + size * rng.random()
    x0, y0, x1, y1 = (
        round(v * zoom + rng.gauss(0, 0.4))
        for v, zoom in zip((x0, y0, x1, y1), zooms * 2, strict=True)
    )
    return x0, y0, max(x1, x0 + 1), max(y1, y0 + 4)


def _batch(members: list[Sample]) -> Batch:
    """Tie each label to its place, so that the recogniser learns where characters are."""
    ink = np.stack([sample.ink for sample in members])
    frames = ink.shape[2] // FRAME_WIDTH
    used = [list(dict.fromkeys([BLANK, *(span[0] for span in sample.spans)])) for sample in members]
    classes = np.zeros((len(members), max(map(len, used))), np.int64)
    allowed = np.zeros((len(members), frames, classes.shape[1]), bool)
    allowed[:, :, 0] = True
    labels = []
    for n, (sample, names) in enumerate(zip(members, used, strict=True)):
        classes[n, : len(names)] = [INDEX[name] for name in names]
        for name, start, end in sample.spans:
            labels.append(names.index(name))
            may, must = _reaches(name, end - start)
            allowed[n, _frames((start + end) / 2, may), labels[-1]] = True
            if must > 0:
                allowed[n, _frames((start + end) / 2, must), 0] = False
    lengths = np.array([len(sample.spans) for sample in members])
    mono = np.float32([sample.mono for sample in members])
    return Batch(ink, classes, np.array(labels), lengths, allowed, mono)


def _reaches(name: str, width: float) -> tuple[float, float]:
    """How far from its centre a class may be emitted, and how far it must be.

    Left to itself, CTC emits each character in one frame, and drops those that fall between two.
    """
    if name in (ICON, FOREIGN):
        return width / 2 + 1, width / 2 - 1.5
    if name == " ":
        return width / 2 + 0.7, min(width / 2 - 0.9, 0.3)
    return max(1, 0.4 * width), min((width - 2.2) / 4, 0.45)


def _frames(centre: float, reach: float) -> slice:
    return slice(max(0, int(centre - reach)), max(0, int(centre + reach)) + 1)
