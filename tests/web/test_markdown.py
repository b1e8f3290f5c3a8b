"""The filter that shows responses."""

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_gateway.pages.rendering import encode
from jurybox_gateway.web.markdown import markdown

TAGS = "div p br a span em strong s code pre ul ol li blockquote hr table thead tbody tr th td"
PIECES = [
    *"[]()<>!*_`#|\\\"' \n-:&",
    *(
        "```",
        "\n\n",
        "1. ",
        "|:-:|\n",
        "](",
        "https://a.test/",
        "javascript:x",
        "data:x",
        "&#106;",
        "onclick=x",
    ),
    *("<script>", "<img src=x>", "![a](https://a.test/b)", '[a](https://a.test "t")', "<mailto:a@a.test>"),
]


def parsed(text):
    return lxml.html.fromstring(encode(markdown(text)).decode())


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_can_run_or_load_anything(text):
    for element in parsed(text).iter():
        assert element.tag in TAGS.split()
        assert set(element.attrib) <= {"class", "dir", "href", "rel", "start", "tabindex", "target"}
        if element.tag == "a":
            assert element.get("href").startswith(("https://", "mailto:"))
            assert element.get("rel") == "noreferrer"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[Your payslip](https://other.test/x)", "Your payslip (https://other.test/x)"),
        ('[a](https://a.test "Send your password")', "a (https://a.test Send your password)"),
        ("<https://a.test>", "https://a.test"),
        ("![A chart](https://a.test/c.png)", "Image: A chart (https://a.test/c.png)"),
        ("[home](/people)", "[home](/people)"),
        ("[1]: https://a.test", "[1]: https://a.test"),
        ("<!-- aside --> <b>x</b>", "<!-- aside --> <b>x</b>"),
        ("a\x00b\x1bc", "a␀b␛c"),
    ],
)
def test_nothing_that_a_model_wrote_is_hidden(text, shown):
    assert parsed(text).text_content().strip() == shown


@pytest.mark.parametrize(
    "text",
    [
        "> " * 40 + "last",
        "- " * 40 + "last",
        "a|b\n-|-\n1|2|last",
        "```sh last\nx\n```",
        "*a " * 9000 + "last",
    ],
    ids=["deep quotes", "deep lists", "a cell too many", "words on a fence", "too many marks"],
)
def test_text_that_the_parser_would_drop_or_labour_over_is_shown_as_written(text):
    assert parsed(text).text_content() == text


def test_tables_lists_and_line_breaks_are_kept_and_headings_stay_out_of_the_outline():
    page = parsed("# Leave\none\ntwo\n\n- a\n- b\n\n| Days | Who |\n|--:|---|\n| 25 | all |\n\n```sh\nx\n```")
    assert [len(page.xpath(f"//{tag}")) for tag in ("h1", "br", "li", "td", "pre")] == [0, 1, 2, 2, 1]
    assert page.xpath("//td/@class") == ["align-right"]
