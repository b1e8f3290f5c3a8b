import pytest

from jurybox_proto.check_pb2 import CHECK_STATUS_FAILED as FAILED
from jurybox_proto.check_pb2 import CHECK_STATUS_NOT_APPLICABLE as NOT_APPLICABLE
from jurybox_proto.check_pb2 import CHECK_STATUS_PASSED as PASSED
from jurybox_proto.check_pb2 import CHECK_STATUS_UNSCORED as UNSCORED


@pytest.mark.parametrize(
    ("pattern", "settings", "response", "is_present"),
    [
        ("[TODO]", {}, "a [todo] b", True),
        ("[TODO]", {}, "T", False),
        ("a.c", {}, "abc", False),
        ("Straße", {}, "STRASSE", True),
        ("όρος", {}, "ΌΡΟΣ", True),
        ("izin", {}, "İZİN", True),
        ("café", {}, "cafe\u0301", True),
        ("café", {}, "cafe", False),
        ("can't do", {}, "can’t\n  do", True),
        ("secret", {}, "ｓｅｃ\u200bret", True),
        ("US", {"case_sensitive": True}, "tell us", False),
        ("US", {"case_sensitive": True}, "the US", True),
        ("ass", {}, "class", True),
        ("ass", {"whole_words": True}, "class assets", False),
        ("ass", {"whole_words": True}, "class _ass_", True),
        ("退款", {"whole_words": True}, "可以退款的", True),
    ],
)
async def test_required_and_forbidden_text_are_opposites(outcome, pattern, settings, response, is_present):
    for kind, passes in ("required_text", is_present), ("forbidden_text", not is_present):
        result = await outcome({"kind": kind, "patterns": [pattern], **settings}, response)
        assert result.status == (PASSED if passes else FAILED)
        assert passes or pattern in result.reason


@pytest.mark.parametrize(
    "placeholder",
    [
        "{{name}}",
        "{{ user.name | title }}",
        "{name}",
        "{first_name}",
        "${x}",
        "{% if x %}",
        "%(name)s",
        "[INSERT DATE]",
        "[Your Name]",
        "[Company Name]",
        "[phone number]",
        "[link here]",
        "[TODO]",
        "[Ihr Name]",
        "<NAME>",
        "<CUSTOMER_ID>",
        "<insert name>",
        "Lorem ipsum",
        "LOREM IPSUM",
    ],
)
@pytest.mark.parametrize("around", ["Dear %s, hello", "你好%s。", '{"answer": "%s"}'])
async def test_a_placeholder_is_named(outcome, placeholder, around):
    result = await outcome({"kind": "placeholders"}, around % placeholder)
    assert result.reason == f"the placeholder {placeholder} was left in"


@pytest.mark.parametrize(
    "response",
    [
        '{"name": {"first": "Ada"}, "tags": ["name"], "more": {}}',
        "Write `{{name}}` or\n```sh\necho ${HOME} <NAME>\n```",
        "Yes [1] [doc-2] [sic] [IBM] [company-name]",
        "[Your account](https://example.com) or [click here][1]",
        "row[name] and List<STRING>",
        "<b>Bold</b><BR> <NAME>Ada</NAME> <hr@example.com>",
        "a < B and C > d",
        "{1, 2}, {x}, \\frac{ab}{cd}, x_{max}",
        "$5 {or so}",
    ],
)
async def test_json_code_and_citations_are_not_placeholders(outcome, response):
    assert (await outcome({"kind": "placeholders"}, response, context=[{"id": "company-name"}])).reason == ""


@pytest.mark.parametrize(
    ("unit", "response", "length"),
    [
        ("characters", " abc\n", 3),
        ("", "cafe\u0301", 4),
        ("words", "- It's a well-known\nfact — yes.", 5),
        ("words", "退款需要 3 天。", 6),
    ],
)
async def test_both_limits_of_length_are_inclusive(outcome, unit, response, length):
    for limits, status in (
        ({"min": length, "max": length}, PASSED),
        ({"min": length + 1}, FAILED),
        ({"max": length - 1}, FAILED),
    ):
        assert (await outcome({"kind": "length", "unit": unit, **limits}, response)).status == status


ENGLISH = "You get twenty-five days of paid leave each year."
GERMAN = "Sie haben jedes Jahr Anspruch auf bezahlten Urlaub."
GREEK = "Δικαιούστε είκοσι πέντε ημέρες άδειας κάθε χρόνο."
CHINESE = "您可以在人力资源门户网站上申请年假，经理会在三天内批准。"


@pytest.mark.parametrize(
    ("locale", "response", "status"),
    [
        ("en-GB", ENGLISH, PASSED),
        ("de_AT", GERMAN, PASSED),
        ("el", GREEK, PASSED),
        ("zh-Hans", CHINESE, PASSED),
        ("nb", "Du har rett til tjuefem feriedager hvert år.", PASSED),
        ("de", f"{GERMAN}\n```\n{ENGLISH * 5}\n```\nhttps://example.com/how-to-ask-for-your-leave", PASSED),
        ("de", "Melde den Laptop sofort an it@moonwhistle.example.", PASSED),
        ("de", ENGLISH, FAILED),
        ("en", GREEK, FAILED),
        ("ja", CHINESE, FAILED),
        ("de", f"Guten Tag! {ENGLISH * 30}", FAILED),
        ("de", "OK", NOT_APPLICABLE),
        ("de", "Ja, gerne.", NOT_APPLICABLE),
        ("de", "+49 30 1234567, 1.500,50 €", NOT_APPLICABLE),
        ("de", "Microsoft Office 365 Business Premium, Adobe Creative Cloud", UNSCORED),
        ("und", ENGLISH, UNSCORED),
    ],
)
async def test_a_language_fails_only_when_it_is_clearly_another(outcome, locale, response, status):
    assert (await outcome({"kind": "language"}, response, locale=locale)).status == status


async def test_the_wrong_language_is_named(outcome):
    assert (
        await outcome({"kind": "language"}, GERMAN, locale="el")
    ).reason == "the response is in German, not Greek"
