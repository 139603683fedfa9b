"""Settles characters that look the same, where the word around them leaves little doubt."""

import re
from dataclasses import replace

from readglass.reader.phrase import Phrase

_SURE = 0.95
# Each pattern matches one character, and is followed by what that character may stand for.
_RULES = [
    (re.compile(pattern, re.ASCII), dict(zip(seen, meant, strict=True)))
    for pattern, seen, meant in (
        (
            r"(?:\b|(?<=\d))[OlS](?=\d{2,}\b)|(?<=\d\d)S(?=\d*\b)|(?<=[\d$])[Ol](?=\d*\b)",
            "OlS",
            "015",
        ),
        (r"\b0(?=[a-z]*[g-wyz][a-z]*\b)(?=[a-z]{2})", "0", "O"),
        (r"(?<=[A-Z])l(?=[A-Z]+\b)|\bl(?=[A-Z]{2,}\b)|(?<=[A-Z]{3})l\b", "l", "I"),
        (r"(?<=[a-z])I(?=[a-z]{0,1}\b)", "I", "l"),
    )
]
# Some fonts draw the x of a hexadecimal number as a times sign.
_HEX_X = re.compile(r"(?<=\b0)×(?=[0-9A-Fa-f]{2,}\b)")
_ANY = re.compile("[OlS0I×]")


def settled(phrase: Phrase) -> Phrase:
    """A character that was changed keeps its score, so any doubt is still shown."""
    if not _ANY.search(phrase.text):
        return phrase
    changes = {match.start(): "x" for match in _HEX_X.finditer(phrase.text)}
    if min(glyph.score for glyph in phrase.glyphs) < _SURE:
        for pattern, meanings in _RULES:
            for match in pattern.finditer(phrase.text):
                if phrase.glyphs[match.start()].score < _SURE:
                    changes[match.start()] = meanings[match[0]]
    if not changes:
        return phrase
    glyphs = [g._replace(text=changes.get(n, g.text)) for n, g in enumerate(phrase.glyphs)]
    return replace(phrase, glyphs=glyphs)
