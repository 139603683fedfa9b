"""Punctuation with no letter beside it. Alone it is an icon or a border; among code it is text."""

from dataclasses import replace

from readglass.geometry import Box, RowIndex, overlaps
from readglass.reader.level import Attempt
from readglass.reader.phrase import FOREIGN, ICON, Phrase
from readglass.reader.recogniser import recognise
from readglass.reader.runtime import Pixels


def look_again_among_code(attempts: list[Attempt], grey: Pixels, line_height: float) -> None:
    code = [p.box for a in attempts for p in a.phrases if p.mono > 0.9 and p.sure_letters > 3]
    index, reach = RowIndex(code), round(2 * line_height)
    for attempt in attempts:
        x0, y0, x1, y1 = attempt.box
        if attempt.sure_letters or y1 - y0 > 1.3 * line_height:
            continue
        around = (x0 - 4 * reach, y0 - reach, x1 + 4 * reach, y1 + reach)
        is_foreign = any(FOREIGN in phrase.text for phrase in attempt.phrases)
        is_among_code = any(overlaps(code[n], around) for n in index.beside(around))
        if (
            is_among_code
            and not is_foreign
            and (phrase := _as_text(grey, attempt.box, line_height))
        ):
            attempt.phrases, attempt.icons = [replace(phrase, mono=1)], 0


def _as_text(grey: Pixels, box: Box, line_height: float) -> Phrase | None:
    """The surest reading as text. Lone marks depend on how they are framed, so try a few ways."""
    x0, y0, x1, y1 = box
    most = max(0, round((line_height - (y1 - y0)) / 2))
    tries = (recognise(grey, (x0, y0 - n, x1, y1 + n), expect_text=True) for n in sorted({0, most}))
    readings = [p for p in tries if p.glyphs and not {ICON, FOREIGN} & set(p.text)]
    best = max(readings, key=lambda p: (-p.doubt, min(g.score for g in p.glyphs)), default=None)
    return best if best and best.doubt < 0.25 else None
