"""The keys of a rubric's options, and the marks in a text."""

import random

import pytest

from jurybox_gateway.web.labelling.marking import Span, pieces
from jurybox_gateway.web.labelling.words import keys


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["pass", "fail"], ["1", "2"]),
        (list("abcdefghijk"), [*"123456789", "", ""]),
        (["5", "4", "3", "2", "1"], ["5", "4", "3", "2", "1"]),
        (["10", "9 (good)", "0", "unsure"], ["", "9", "0", ""]),
        (["1a", "1b"], ["1", "2"]),
    ],
)
def test_a_key_never_gives_another_number_than_its_own(options, expected):
    assert keys(options) == expected


def test_marks_keep_the_whole_text_and_cover_exactly_their_spans_however_they_overlap():
    chance = random.Random(4)
    for _ in range(300):
        text = "".join(chance.choices("ab 😀<ש", k=chance.randint(1, 30)))
        spans = [
            Span(n, *sorted(chance.sample(range(len(text) + 1), 2))) for n in range(chance.randint(0, 5))
        ]
        cut = list(pieces(text, spans))
        assert "".join(piece.text for piece in cut) == text
        for number, start, end in spans:
            assert "".join(piece.text for piece in cut if number in piece.numbers) == text[start:end]
            assert sum(number in piece.ending for piece in cut) == 1
