import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox.knowledge.blocks import Heading, Paragraph, Table
from jurybox.knowledge.passages import MAX_PASSAGE, passages


def texts(*blocks):
    return [section.text for section in passages("a", blocks)]


def unspaced(*parts):
    return "".join("".join(parts).split())


@pytest.mark.parametrize(
    "sentence",
    [
        "You get 2.5 days, e.g. in May. ",
        "Es gilt ab dem 1. Mai. ",
        "退款需要三天，请保留收据！",
        "Πότε φεύγεις; ",
    ],
)
def test_a_long_paragraph_is_cut_between_sentences(sentence):
    pieces = texts(Paragraph(sentence * 300))
    assert len(pieces) > 1
    assert all(not piece.replace(sentence.strip(), "").strip() for piece in pieces)


def test_a_cut_leaves_no_scrap():
    assert min(map(len, texts(Paragraph("Some words. " * 101)))) > 200


def test_an_accent_stays_with_its_letter():
    assert all(piece[0] == "e" for piece in texts(Paragraph("e\u0301\u0302" * 1001)))


def test_neighbours_are_joined_only_under_one_heading():
    blocks = [
        Heading("A", 1),
        Paragraph("1"),
        Paragraph("2"),
        Heading("B", 3),
        Paragraph("3"),
        Heading("C", 2),
    ]
    found = [(section.heading, section.text) for section in passages("a", [*blocks, Paragraph("4")])]
    assert found == [("A", "1\n\n2"), ("A > B", "3"), ("A > C", "4")]


def test_a_heading_with_nothing_under_it_is_kept():
    assert texts(Heading("Closed on Fridays", 1), Heading("Pay", 1), Paragraph("x")) == [
        "Closed on Fridays",
        "x",
    ]


def test_an_overlong_heading_is_a_paragraph():
    assert [section.heading for section in passages("a", [Heading("word " * 100, 1)])] == [""]


def test_each_part_of_a_table_repeats_the_header_and_holds_whole_rows():
    pieces = texts(
        Table([["Grade", "Days"]], [[f"G{grade}", "day " * (grade % 250)] for grade in range(0, 900, 30)])
    )
    assert len(pieces) > 1
    assert all(piece.startswith("| Grade | Days |\n| G") and piece.endswith("|") for piece in pieces)


def test_a_row_longer_than_a_passage_keeps_its_header_and_its_text():
    pieces = texts(Table([["Topic", "Rule"]], [["Leave", "word " * 900]]))
    assert all(piece.startswith("| Topic | Rule |\n") and len(piece) <= MAX_PASSAGE for piece in pieces)
    assert "".join(pieces).count("word") == 900


REPEATED = st.tuples(st.text("ab .\n。休ς\u0301😀", min_size=1, max_size=12), st.integers(1, 500))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(REPEATED.map(lambda drawn: drawn[0] * drawn[1]), max_size=5))
def test_passages_are_bounded_and_lose_no_text(paragraphs):
    pieces = texts(*map(Paragraph, paragraphs))
    assert all(0 < len(piece) <= MAX_PASSAGE for piece in pieces)
    assert unspaced(*pieces) == unspaced(*paragraphs)
