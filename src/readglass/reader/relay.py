"""Hands PP-OCR what the screen recogniser cannot read, and keeps the best of both."""

import re
from dataclasses import replace
from statistics import fmean

from readglass.reader import ppocr
from readglass.reader.line import CJK
from readglass.reader.phrase import FOREIGN, Glyph, Phrase, trimmed
from readglass.reader.runtime import Pixels

_TOO_DOUBTFUL = 0.2
_LATIN_RUN = re.compile(f"[^{FOREIGN}]+")
_WIDE = re.compile(f"[{CJK}]")


def needs_relay(phrase: Phrase) -> bool:
    return FOREIGN in phrase.text or (phrase.doubt > _TOO_DOUBTFUL and len(phrase.glyphs) > 3)


def relay(phrase: Phrase, rgb: Pixels) -> Phrase:
    """`phrase` with no foreign text left in it."""
    if FOREIGN in phrase.text:
        return replace(phrase, glyphs=_with_foreign_text(phrase, rgb))
    theirs = ppocr.recognise(rgb, phrase.box)
    if theirs and _mean_score(theirs) > max(0.9, _mean_score(phrase.glyphs)):
        return replace(phrase, glyphs=theirs)
    return phrase


def _mean_score(glyphs: list[Glyph]) -> float:
    return fmean(glyph.score for glyph in glyphs)


def _with_foreign_text(phrase: Phrase, rgb: Pixels) -> list[Glyph]:
    """PP-OCR's reading, but for the Latin runs that we are sure of: it is careless with those."""
    ours, (x0, y0, x1, y1) = phrase.glyphs, phrase.box
    kept = []
    for match in _LATIN_RUN.finditer(phrase.text):
        start, end = match.span()
        run = trimmed(ours[start:end])
        letters = sum(glyph.text.isalnum() for glyph in run)
        if letters >= 2 and _mean_score(run) > 0.93:
            margin = 0.3 * phrase.height
            kept.append((run[0].x - margin, run[-1].x + margin, start, end))

    # Long Latin ends need not be read twice.
    if kept and kept[0][2] == 0 and kept[0][3] > 6:
        x0 = round(kept[0][1] - 2 * phrase.height)
    if kept and kept[-1][3] == len(ours) and len(ours) - kept[-1][2] > 6:
        x1 = round(kept[-1][0] + 2 * phrase.height)
    theirs = ppocr.recognise(rgb, (max(x0, phrase.box[0]), y0, min(x1, phrase.box[2]), y1))

    glyphs = [g for g in theirs if not any(_is_ours(g, run, phrase) for run in kept)]
    for _, _, start, end in kept:
        glyphs += (g for g in ours[start:end] if not _is_theirs(g, glyphs, phrase.height))
    glyphs.sort(key=lambda glyph: glyph.x)
    return trimmed([_with_doubt(glyph, ours, phrase.height) for glyph in glyphs])


def _is_ours(glyph: Glyph, run: tuple[float, float, int, int], phrase: Phrase) -> bool:
    """Whether PP-OCR's glyph is its reading of a run that we keep."""
    left, right, start, end = run
    slack = (-0.3 if _WIDE.match(glyph.text) else 0.25) * phrase.height
    return (start == 0 or left - slack < glyph.x) and (
        end == len(phrase.glyphs) or glyph.x < right + slack
    )


def _is_theirs(glyph: Glyph, theirs: list[Glyph], height: int) -> bool:
    """Whether our punctuation is really part of a full-width character."""
    return (
        not glyph.text.isalnum()
        and any(
            abs(other.x - glyph.x) < 0.45 * height and _WIDE.match(other.text) for other in theirs
        )
        and glyph.text != " "
    )


def _with_doubt(glyph: Glyph, ours: list[Glyph], height: int) -> Glyph:
    """PP-OCR turns scripts that it does not know, such as Cyrillic, into Latin look-alikes."""
    if glyph.text.isascii() and glyph.text.isalnum() and glyph not in ours:
        foreign = (g for g in ours if g.text == FOREIGN and g.score > 0.9)
        if any(abs(g.x - glyph.x) < g.reach - 0.5 * height for g in foreign):
            return glyph._replace(score=min(glyph.score, 0.5))
    return glyph
