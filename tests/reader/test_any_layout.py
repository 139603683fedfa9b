"""However phrases lie, layout keeps every letter once."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from readglass.reader.blocks import annotate, render
from readglass.reader.layout import lay_out
from readglass.reader.phrase import Glyph, Phrase
from readglass.reader.rules import Rules

TEXTS = [
    "a",
    "7",
    "Name",
    "two words",
    "41",
    "42",
    "43",
    "if x:",
    "a line that goes on and on",
    "状态",
]
places = st.integers(0, 40).map(lambda n: 9 * n) | st.integers(0, 360)


@st.composite
def phrases(draw):
    text, x, y = draw(st.sampled_from(TEXTS)), draw(places), draw(places)
    height, pitch = draw(st.sampled_from([8, 12, 12, 30])), draw(st.sampled_from([4, 8, 8, 15]))
    glyphs = [Glyph(c, x + (n + 0.5) * pitch, 1) for n, c in enumerate(text)]
    return Phrase(glyphs, (x, y, x + pitch * len(text), y + height), draw(st.sampled_from([0, 1])))


level = st.builds(lambda y: (0, y, 800, y + 1), places)
upright = st.builds(lambda x: (x, 0, x + 1, 400), places)


@settings(max_examples=400)
@given(st.lists(phrases(), max_size=25), st.lists(level, max_size=4), st.lists(upright, max_size=3))
def test_no_letter_is_lost(given_phrases, level_rules, upright_rules):
    lines, blocks = lay_out(given_phrases, Rules(level_rules, upright_rules))
    assert annotate(blocks, lines) or not given_phrases
    wanted = Counter(c for phrase in given_phrases for c in phrase.text if c.isalnum())
    written = Counter(c for c in render(blocks, lines) if c.isalnum())
    assert set(written) == set(wanted) and written <= wanted
    # Only a character that two overlapping phrases both hold may be written once.
    if not any(_overlap(a, b) for a in given_phrases for b in given_phrases if a is not b):
        assert written == wanted


def _overlap(a, b):
    return a.box[0] < b.box[2] and b.box[0] < a.box[2] and abs(a.middle - b.middle) < 40
