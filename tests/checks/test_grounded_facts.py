from datetime import date

import phonenumbers
import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED as FAILED
from jurybox_proto.check_pb2 import CHECK_STATUS_PASSED as PASSED
from jurybox_proto.check_pb2 import Check
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks import Checks, grounded_facts

GROUNDED = {"kind": "grounded_facts"}
LOCALES = st.sampled_from(
    [
        "en-US",
        "en-GB",
        "en-IN",
        "de",
        "de-CH",
        "el",
        "fr",
        "es",
        "pl",
        "ru",
        "tr",
        "hu",
        "zh",
        "ja",
        "ko",
        "ar-EG",
        "hi",
        "he",
    ]
)
quickly = settings(derandomize=True, max_examples=150, deadline=None, database=None)
rule = grounded_facts.build(Check(**GROUNDED))


def reason(locale, response, context):
    return rule(Record(locale=locale, response=response, context=[{"text": context}])).reason


@pytest.mark.parametrize(
    ("locale", "response", "context"),
    [
        ("de", "Es sind 1.500,50 €.", "It is €1,500.50."),
        ("en", "It is €1,500.50.", "Es sind 1.500,50 €."),
        ("en", "It is EUR1500.", "Es sind 1.500 €."),
        ("de", "Es sind 1,500 €.", "It is €1,500."),
        ("fr", "1\u202f500,5 €", "1500.50"),
        ("de-CH", "CHF 1’500.50", "1500.5"),
        ("en", "₹1,50,000", "150000"),
        ("en", "$25", "$25.00"),
        ("en", "2.25%", "2.250%"),
        ("en", "0.5 days", "about .5 days"),
        ("und", "1.500", "1500"),
        ("not a locale", "1,500", "1500"),
        ("en", "1.5 million", "1.500.000"),
        ("de", "1,5 Mio. Euro", "€1.5 million"),
        ("zh", "150万元", "1,500,000"),
        ("ja", "1万5000円と2万5千円", "15,000 and 25,000"),
        ("en", "$50k", "50,000"),
        ("en", "5 to 10 million", "5 million to 10 million"),
        ("en", "At level 3 100 people work.", "100 people on level 3"),
        ("zh", "有２５天，100，200", "25, 200 or 100"),
        ("ar", "١٬٥٠٠٫٥ و٢٥", "1,500.5 and 25"),
        ("en", "10 m²", "10 square metres"),
        ("en", "Use 1.2.26.", "version 1.2.26"),
        ("en", "Use version, 1.23. Then wait.", "Take 1.23"),
        ("en", "25 days", "Twenty-five days"),
        ("de", "3 Tage", "drei Tage"),
        ("el", "3 ημέρες", "τρεις ημέρες"),
        ("zh", "3天", "退款需要三天"),
        ("de", "von 9 bis 17 Uhr", "9am to 5 p.m."),
        ("en", "9:30 am to 5 pm", "9.30 bis 17:00 Uhr"),
        ("de", "09.00-17.00 Uhr", "9:00 to 17:00"),
        ("de", "am 3. März 2026", "2026-03-03"),
        ("de", "3. März 2026 ist die Frist.", "March 3, 2026"),
        ("en", "March 3rd, 2026", "am 03.03.2026"),
        ("en", "the 3rd of March 2026", "3-Mar-2026"),
        ("el", "στις 3 Μαΐου 2026", "May 3, 2026"),
        ("el", "την 1η ΜΑΡΤΙΟΥ", "1 March"),
        ("en", "3 March 2026", "3 Μαρτίου 2026"),
        ("en", "3 March", "3 Μαρτίου"),
        ("es", "3 de marzo de 2026", "2026-03-03T10:00:00Z"),
        ("zh", "截止２０２６年３月３日", "3 March 2026"),
        ("ar", "٣ مارس ٢٠٢٦", "2026-03-03"),
        ("en", "03/04/2026", "3 April 2026"),
        ("en", "03/04/26", "March 4, 2026"),
        ("de", "am 24.12. geschlossen", "closed on 24 December"),
        ("en", "in March 2026, so in 2026, on March 3", "3 March 2026"),
        ("en", "3 March 2026", "Leave in 2026 ends on 3 March."),
        ("en", "June of 2013", "June 10 , 2013"),
        ("en", "March 3–5, 2026", "from 3 March 2026 until 5 March 2026"),
        ("en", "5 March 2026", "vom 3. bis 5. März 2026"),
        ("en", "Up to 5 may apply.", "5 people"),
        ("en", "5 out of 10", "10 and 5"),
        ("de", "030 1234567", "+49 30 1234567"),
        ("de", "+49 (0)30 123 45 67", "030/1234567"),
        ("en", "0049 30 1234567", "(030) 123 45-67"),
        ("de", "+49 30 1234567 24 Stunden", "24 hours: 030 1234567"),
        ("de", "030 1234567 / 030 7654321", "030 7654321 or 030 1234567"),
        ("en", "+44 20 7946 0999 9am", "020 7946 0999 from 9:00"),
        ("en", "Call us (+44 20 7946 0999).", "(020) 7946 0999"),
        ("en", "1-202-555-0143", "+1 (202) 555 0143"),
        ("en", "555-0143", "202.555.0143"),
        ("en", "(510) 555-0143", "CA 94607\n\t(510) 555-0143https://example.com"),
        ("en", "1-800-FLOWERS", "800-356-9377"),
        ("el", "210 123 4567", "+30 2101234567"),
        ("el", "+30 210 1234567", "2101234567"),
        ("zh", "请致电138 0013 8000。", "+86 13800138000"),
        ("en", "+30 21 0123 4567", "21 0123 4567"),
        ("en", "6123 4567", "+65 6123 4567"),
        ("en", "20 or 40 days", "Days: 10 20 30 40"),
        ("en", "March 2026", "03/2026"),
        ("en", "3 March 2026", '{"due": "3. M\\u00e4rz 2026"}'),
        ("fr", "01.23.45.67.89", "+33 1 23 45 67 89"),
        ("en", "500-1000 people, 2020-2024", "500 to 1,000 from 2020 to 2024"),
        ("en", "250-1500 people", "250 to 1,500"),
        ("en", "Write to **HR@Example.com**.", "<hr@example.com>"),
        ("zh", "请联系hr@example.com获取帮助", "hr@example.com"),
    ],
)
def test_a_fact_is_found_in_any_spelling(locale, response, context):
    assert reason(locale, response, context) == ""


@pytest.mark.parametrize(
    ("locale", "response", "context", "fact"),
    [
        ("en", "25 days", "250 days, 2.5 weeks, 25,000 euros", "number 25"),
        ("en", "25.", "20", "number 25"),
        ("en", "1,500", "1.5", "number 1,500"),
        ("de", "1.500 €", "1,5 €", "number 1.500"),
        ("fr", "250 €", "1 250 €", "number 250"),
        ("en", "5 million", "5 billion", "number 5 million"),
        ("en", "5 days", "twenty-five days", "number 5"),
        ("en", "20 days", "twenty-five days", "number 20"),
        ("zh", "3天", "三十天", "number 3"),
        ("en", "3 days", "by 3 March 2026", "number 3"),
        ("en", "30 days", "+49 30 1234567", "number 30"),
        ("en", "2 days", "1. Ask.\n2. Wait.", "number 2"),
        ("en", "42 days", "https://example.com/42", "number 42"),
        ("en", "1. You get 26 days.", "25 days", "number 26"),
        ("en", "[26 days](https://example.com)", "25 days", "number 26"),
        ("en", "at 5 pm", "at 5 am", "time 5 pm"),
        ("en", "at 9:30", "9 or 30", "time 9:30"),
        ("de", "am 4. März 2026", "3 March 2026, 4 days", "date 4. März 2026"),
        ("de", "4. März 2026 ist die Frist.", "3 March 2026", "date 4. März 2026"),
        ("en", "March 3, 2026", "3 March 2025 and 2026", "date March 3, 2026"),
        ("en", "31 February 2026", "28 February 2026", "date 31 February 2026"),
        ("en", "3-6 March", "3 March to 5 March", "date 3-6 March"),
        ("en-US", "03/04/2026", "3 April 2026", "date 03/04/2026"),
        ("en-GB", "03/04/2026", "March 4, 2026", "date 03/04/2026"),
        ("zh", "2026年3月4日", "2026-03-03", "date 2026年3月4日"),
        ("en", "Ring +44 20 7946 0999.", "+44 20 7946 0123", "phone number +44 20 7946 0999"),
        ("en", "Ring +44 20 7946 099.", "+44 20 7946 0999", "phone number +44 20 7946 099"),
        ("en", "+43 30 1234567", "+49 30 1234567", "phone number +43 30 1234567"),
        ("en", "[Ring us](tel:+442079460999)", "", "phone number +442079460999"),
        ("en", "(202) 555-0199", "(303) 555-0199", "phone number (202) 555-0199"),
        ("en", "hr@example.com.", "hr@example.com.au, chr@example.com", "email address hr@example.com"),
        ("en", "[Write](mailto:hr7@example.com?subject=5)", "", "email address hr7@example.com"),
    ],
)
def test_an_invented_fact_is_named_once(locale, response, context, fact):
    assert reason(locale, response, context) == f"the {fact} is not in the context"


@pytest.mark.parametrize("locale", ["en", "de", "el", "und"])
@pytest.mark.parametrize(
    "number",
    [
        "+44 20 7946 0999",
        "020 7946 0999",
        "07700 900123",
        "555-0100",
        "555-0142",
        "202-555-0142",
        "(555) 555-0142",
        "+1 555 0142",
        "+1.202.555.0142",
        "+999 123 456 789",
        "030 23125 999",
        "0800-1234567",
        "+30 21 0000 0000",
        "(+49) 30 1234567",
        "+49.301234567",
        "1-800-555-HELP",
        "0800 000 000",
    ],
)
async def test_a_fictional_phone_number_is_caught(outcome, locale, number):
    result = await outcome(
        {**GROUNDED, "facts": ["phones"]}, f"Try {number}.", locale=locale, context=[{"text": "No"}]
    )
    assert result.reason == f"the phone number {number} is not in the context"


@pytest.mark.parametrize("locale", ["en", "de", "fr", "el", "es"])
@pytest.mark.parametrize(
    "text",
    [
        "2020-2024",
        "1.500.000",
        "1 500 000",
        "210 000 000",
        "0.1234567",
        "2026-03-03",
        "01.03.2026",
        "09.00-17.00",
        "500-1000",
        "+1.500.000",
        "192.168.100.200",
        "08:00-16:30",
        "01/2025 - 03/2026",
    ],
)
async def test_other_figures_are_not_phone_numbers(outcome, locale, text):
    assert (await outcome({**GROUNDED, "facts": ["phones"]}, f"So {text}.", locale=locale)).reason == ""


@pytest.mark.parametrize(
    "response",
    [
        "1. Ask\n2) Wait\n  10. Rest\n### 4. Go\n**5.** Stop\n2.1. More",
        "Do this: 1. Ask 2. Wait 3. Rest",
        "You can (1) ask or (2) wait.",
        "1、申请\n2、等待",
        "1. March is busy.",
        "Step 3: ask",
        "Yes [1], [2, 3] and [doc-17].",
        "See https://example.com/2026/03/03?id=5, www.example.com/7 and [this](/page/9).",
        "EC2 is open 24/7.",
    ],
)
def test_numbering_citations_and_link_targets_are_not_facts(response):
    assert reason("en", response, "Nothing") == ""


async def test_a_citation_in_the_suites_own_form_is_not_a_fact():
    checks = Checks([Check(**GROUNDED), Check(kind="citations", form="(source {id})")], session=None)
    outcomes = await checks.run(Record(response="Yes (source 17).", context=[{"id": "17", "text": "Yes"}]))
    assert [each.status for each in outcomes] == [PASSED, PASSED]


@pytest.mark.parametrize(
    ("record", "status"),
    [
        ({"input": "Is it 25?"}, PASSED),
        ({"history": [{"role": "user", "content": "I have 25."}]}, PASSED),
        ({"tool_calls": [{"name": "balance", "result": '{"days": 25}'}]}, PASSED),
        ({"history": [{"role": "assistant", "content": "You have 25."}]}, FAILED),
        ({"reference": "25 days"}, FAILED),
        ({}, FAILED),
    ],
)
async def test_only_what_the_application_was_told_backs_a_fact(outcome, record, status):
    assert (await outcome(GROUNDED, "25 days", **record)).status == status


async def test_only_the_listed_kinds_of_fact_are_checked(outcome):
    result = await outcome(
        {**GROUNDED, "facts": ["dates"]}, "25 days from 3 March: 555-0142", context=[{"text": "No"}]
    )
    assert result.reason == "the date 3 March is not in the context"


@quickly
@given(st.decimals(0, 10**9, places=2), LOCALES, LOCALES)
def test_an_amount_matches_itself_and_not_its_neighbour_across_locales(amount, ours, theirs):
    def spelt(value, locale):
        return f"= {format_decimal(value, locale=locale.replace('-', '_'))} €"

    assert not reason(ours, spelt(amount, ours), spelt(amount, theirs))
    assert reason(ours, spelt(amount + 1, ours), spelt(amount, theirs))


@quickly
@given(st.dates(date(1950, 1, 1), date(2090, 1, 1)), LOCALES, LOCALES)
def test_a_date_matches_itself_and_not_another_year_across_locales(day, ours, theirs):
    response, context = (format_date(day, "long", locale.replace("-", "_")) for locale in (ours, theirs))
    assert not reason(ours, response, context)
    assert not reason(ours, response, day.isoformat())
    assert reason(ours, response, day.replace(year=day.year + 4).isoformat()).startswith("the date")


@pytest.mark.parametrize(
    "locale",
    [
        "en-US",
        "en-GB",
        "de-DE",
        "el-GR",
        "fr-FR",
        "es-ES",
        "it-IT",
        "zh-CN",
        "ja-JP",
        "hi-IN",
        "pt-BR",
        "ru-RU",
        "en-SG",
        "en-AU",
    ],
)
@pytest.mark.parametrize(
    "kind", [phonenumbers.PhoneNumberType.FIXED_LINE, phonenumbers.PhoneNumberType.MOBILE]
)
def test_national_and_international_spellings_match(locale, kind):
    number = phonenumbers.example_number_for_type(locale[-2:], kind)
    national, international = (
        phonenumbers.format_number(number, form)
        for form in (phonenumbers.PhoneNumberFormat.NATIONAL, phonenumbers.PhoneNumberFormat.INTERNATIONAL)
    )
    assert not reason(locale, national, international)
    assert not reason(locale, international, national)
    assert reason(locale, national, "No").startswith(f"the phone number {national} ")


@quickly
@given(
    st.lists(
        st.sampled_from([*"0123456789 .,-/:+()%@'\n٫", "2026", "March ", "pm", " million", "月", "a.de"])
    ),
    LOCALES,
)
def test_a_response_copied_from_the_context_always_passes(pieces, locale):
    assert not reason(locale, "".join(pieces), "".join(pieces))
