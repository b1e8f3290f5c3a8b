import pytest

from jurybox.knowledge.reading import read_document
from tests.support.documents import SCAN, Text, pdf

FULL = "Everyone who has worked here for a year or more may ask for"


@pytest.mark.parametrize("turned", [False, True])
def test_larger_type_makes_headings_and_gaps_make_paragraphs(turned):
    first = [Text("Leave", 20), Text("Carry-over", 14), FULL, "five days.", "", "Ask early."]
    content = pdf(first, [Text("Sickness", 14), "Call us."], turned=turned)
    assert [(each.heading, each.page, each.text) for each in read_document("a.pdf", content).sections] == [
        ("Leave > Carry-over", 1, f"{FULL} five days.\n\nAsk early."),
        ("Leave > Sickness", 2, "Call us."),
    ]


def test_a_title_in_the_outline_is_a_heading_in_any_type(read):
    assert read("a.pdf", pdf(["Leave", "Five."], bookmarks=[("Leave", 1)])) == [("Leave", "Five.")]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([f"{FULL} compen-", "sation."], f"{FULL} compensation."),
        ([f"{FULL} part-", "time work, if part-time."], f"{FULL} part-time work, if part-time."),
        ([f"{FULL} year-", "more."], f"{FULL} year-more."),
        ([f"{FULL} Urlaubs-", "und Krankheitstage."], f"{FULL} Urlaubs- und Krankheitstage."),
        ([f"{FULL} E-", "Mail."], f"{FULL} E-Mail."),
        ([f"{FULL} 10-", "15 days."], f"{FULL} 10-15 days."),
        ([f"{FULL} a.example/sick-", "note"], f"{FULL} a.example/sick-note"),
        (["Hotel" + ". " * 60 + "90", "Meals" + "." * 120 + "28"], "Hotel … 90\nMeals … 28"),
        ([FULL, "• leave", "• pay"], f"{FULL}\n• leave\n• pay"),
        (["员工每年可以享受二十五天带薪年", "假。"], "员工每年可以享受二十五天带薪年假。"),
        (
            [Text("Wedding", y=700), Text("2", x=400, y=700), Text("Moving", y=686), Text("1", x=400, y=686)],
            "Wedding 2\nMoving 1",
        ),
    ],
)
def test_only_lines_that_the_page_broke_are_joined(read, lines, expected):
    assert read("a.pdf", pdf(lines)) == [("", expected)]


def test_a_sentence_stays_whole_across_pages_and_the_rest_keeps_its_page():
    content = pdf([FULL] * 5, ["five days. Then", *[FULL] * 5])
    first, second = read_document("a.pdf", content).sections
    assert first.text.endswith("ask for five days.")
    assert (first.page, second.page, second.text[:4]) == (1, 2, "Then")


@pytest.mark.parametrize("count", [2, 9])
def test_running_headers_and_page_numbers_are_dropped(read, count):
    pages = [
        [Text("Handbook 2025", y=810), Text(f"Rule {page}.", y=700), Text(f"Page {page + 4} of 20", y=30)]
        for page in range(count)
    ]
    assert read("a.pdf", pdf(*pages)) == [("", "\n\n".join(f"Rule {page}." for page in range(count)))]


def test_a_page_of_one_line_keeps_it(read):
    [(_, text)] = read("a.pdf", pdf(*([f"Rule {page}"] for page in range(5))))
    assert text.count("Rule") == 5


def test_repeated_lines_of_the_body_are_kept(read):
    pages = [[Text(f"Chapter {page}", 16), "", "Grade Days", *["Senior 30"] * 5] for page in range(1, 5)]
    assert read("a.pdf", pdf(*pages)) == [
        (f"Chapter {page}", "Grade Days" + "\nSenior 30" * 5) for page in range(1, 5)
    ]


@pytest.mark.parametrize(("scanned", "named"), [({2}, "page 2 has"), ({1, 4, 5, 6}, "pages 1, 4-6 have")])
def test_scanned_pages_are_named_even_if_they_carry_a_page_number(scanned, named):
    pages = [[SCAN if page in scanned else "Five.", Text(str(page), y=30)] for page in range(1, 8)]
    [warning] = read_document("a.pdf", pdf(*pages)).warnings
    assert warning.startswith(f"a.pdf: {named} no text")


def test_a_scan_with_recognised_text_is_read_without_a_warning():
    assert read_document("a.pdf", pdf([SCAN, FULL, FULL])).warnings == []
