"""Settles characters that look the same, where the word around them leaves little doubt."""

import re
from dataclasses import replace

from readglass.reader.phrase import Phrase

_SURE = 0.99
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
        (r"(?<=[G-WYZ])0(?=[A-Z]{2,}\b)|\b0(?=[G-WYZ][A-Z]{2,}\b)", "0", "O"),
        (r"(?<=[A-Z])l(?=[A-Z]+\b)|\bl(?=[A-Z]{2,}\b)|(?<=[A-Z]{3})l\b", "l", "I"),
        (r"(?<=[a-z])I(?=[a-z]{0,1}\b)", "I", "l"),
        # In a version, at the end of a name such as eth0, and in a hash.
        (r"(?<=\d\.)O\b|(?<=[a-z]{2})O\b|(?<=[\da-f]{4})O(?=[\da-f]{4})", "O", "0"),
        # The thousands of an amount, but not a part of an IP address.
        (r"(?:(?<=\b\d)|(?<=\b\d\d))(?<!\.\d)(?<!\.\d\d)\.(?=\d{3}\.\d\d\b(?!\.))", ".", ","),
    )
]
# However sure the shape. Some fonts draw 0x with a times sign, and no ě follows a vowel.
_ALWAYS = re.compile(r"(?:(?<=\b[0O])×|\bO(?=[x×]))(?=[x×]?[0-9A-Fa-f]{2,}\b)|(?<=[aeiou])ě")
_ALWAYS_MEANS = {"×": "x", "O": "0", "ě": "ë"}


def settled(phrase: Phrase) -> Phrase:
    """A character that was changed keeps its score, so any doubt is still shown."""
    changes = {m.start(): _ALWAYS_MEANS[m[0]] for m in _ALWAYS.finditer(phrase.text)}
    if min(glyph.score for glyph in phrase.glyphs) < _SURE:
        for pattern, meanings in _RULES:
            for match in pattern.finditer(phrase.text):
                if phrase.glyphs[match.start()].score < _SURE:
                    changes[match.start()] = meanings[match[0]]
    if not changes:
        return phrase
    glyphs = [g._replace(text=changes.get(n, g.text)) for n, g in enumerate(phrase.glyphs)]
    return replace(phrase, glyphs=glyphs)
