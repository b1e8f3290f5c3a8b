import pytest

from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED as FAILED
from jurybox_proto.check_pb2 import CHECK_STATUS_NOT_APPLICABLE as NOT_APPLICABLE
from jurybox_proto.check_pb2 import CHECK_STATUS_PASSED as PASSED

EXPECTED = {"kind": "expected_fields"}


@pytest.mark.parametrize(
    ("value", "locale", "response"),
    [
        ("Flex Plan", "en", "Take the **flex**\nplan."),
        ("Flex", "zh", "请选择Flex套餐"),
        ("25", "en", "You get 25."),
        ("25", "ar", "٢٥ يومًا"),
        ("3", "de", "Drei Tage"),
        ("1500.50", "de", "Es sind 1.500,50 €."),
        ("€1,500.50", "de", "Es sind 1.500,50 Euro."),
        ("1500 EUR", "en", "It is €1,500."),
        ("$25", "en", "It is 25 dollars."),
        ("80%", "de", "Es sind 80 Prozent."),
        ("80%", "de", "Es sind 80 %."),
        ("1500 km", "de", "Es sind 1.500 km."),
        ("25 days", "en", "You get **25** days."),
        ("2026-03-03", "el", "Στις 3 Μαρτίου 2026."),
        ("2026", "en", "On 3 March 2026."),
        ("17:00", "en", "Until 5 pm."),
        ("+49 30 1234567", "de", "Unter 030 1234567."),
        ("iPhone 15", "en", "The iPhone 15 128 GB."),
        ("A100", "en", "Use an A100."),
    ],
)
async def test_a_value_is_found_in_any_spelling(outcome, value, locale, response):
    assert (await outcome(EXPECTED, response, locale=locale, expected={"it": value})).status == PASSED


@pytest.mark.parametrize(
    ("value", "response"),
    [
        *(
            ("25", text)
            for text in ("250", "125", "2.5", "25.5", "25,000", "25 million", "25 March", "A25", "Yes [25].")
        ),
        ("1", "1. Ask your manager."),
        ("€25", "€25.50"),
        ("€25", "$25"),
        ("5 days", "2.5 days"),
        ("25 days", "25 weeks, not days"),
        ("25%", "25 days"),
        ("Pro", "The product"),
        ("iPhone 15", "The iPhone 14 costs 15."),
        ("A100", "B100"),
        ("2026-03-03", "3 March 2025"),
    ],
)
async def test_a_piece_of_something_else_is_not_the_value(outcome, value, response):
    result = await outcome(EXPECTED, response, expected={"it": value})
    assert (result.status, result.reason) == (FAILED, f'the expected it, "{value}", is missing')


@pytest.mark.parametrize("expected", [{}, {"amount": " "}])
async def test_a_case_that_expects_nothing_is_not_checked(outcome, expected):
    assert (await outcome(EXPECTED, "Yes", expected=expected)).status == NOT_APPLICABLE
