import pytest

from jurybox.phrases import dollars
from jurybox_gateway.pages import formats


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (None, "not measured"),
        (0, "0%"),
        (0.0001, "<0.1%"),
        (0.004, "0.4%"),
        (0.005, "0.5%"),
        (0.844, "84%"),
        (0.995, "99.5%"),
        (0.996, "99.6%"),
        (0.9999, ">99.9%"),
        (1, "100%"),
    ],
)
def test_only_all_reads_100_percent_and_only_none_reads_0(share, text):
    assert formats.percent(share) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [(None, "not measured"), (-0.001, "0.00"), (-0.25, "−0.25"), (0.999, "0.99"), (1, "1.00")],
)
def test_only_perfect_agreement_reads_1(value, text):
    assert formats.score(value) == text


@pytest.mark.parametrize(
    ("usd", "text"), [(None, "unknown"), (0, "$0"), (0.000042, "$0.000042"), (1234.5, "$1,234.50")]
)
def test_a_small_or_unknown_cost_never_reads_as_free(usd, text):
    assert dollars(usd) == text


@pytest.mark.parametrize(
    ("tag", "name"), [("und", "No locale stated"), ("de-CH", "German (de-CH)"), ("qq", "qq")]
)
def test_a_locale_is_named_by_its_language_where_that_is_known(tag, name):
    assert formats.locale_name(tag) == name
