import pytest

from readglass.reader.lookalikes import settled
from readglass.reader.phrase import Glyph, Phrase


def read_as(text, score):
    return settled(Phrase([Glyph(c, n, score) for n, c in enumerate(text)], (0, 0, 9, 9))).text


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("pixbuf2.O-bin", "pixbuf2.0-bin"),
        ("ethO:", "eth0:"),
        ("168bfaOf8adf", "168bfa0f8adf"),
        ("$21.844.34 and 8.130.11", "$21,844.34 and 8,130.11"),
        ("HTTP 4O4", "HTTP 404"),
    ],
)
def test_context_settles_an_unsure_character_but_not_a_sure_one(seen, meant):
    assert (read_as(seen, 0.7), read_as(seen, 1)) == (meant, seen)


@pytest.mark.parametrize("text", ["192.0.113.25", "10.100.20.1", "macOS", "StringIO", "v1.2.30"])
def test_what_is_right_stays(text):
    assert read_as(text, 0.7) == text
