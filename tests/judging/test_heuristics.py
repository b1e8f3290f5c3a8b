import math

import pytest

from jurybox.suite.heuristics import DEFAULT_THRESHOLDS, NEEDS_REFERENCE, Heuristic, threshold_mistake
from jurybox_proto.record_pb2 import Passage, Record, ToolCall
from jurybox_runtime.judges.heuristics import apply_heuristic

ON_CONTEXT = [Heuristic.CONTEXT_OVERLAP, Heuristic.SENTENCE_SUPPORT, Heuristic.PHRASE_OVERLAP]
ON_REFERENCE = sorted(NEEDS_REFERENCE)
RETURNS = "Unopened parcels may be returned within 30 days. Refunds reach your card within a week."

# A source, a response that keeps to it in other word forms, and one that does not.
LANGUAGES = {
    "en": (
        "Unopened parcels may be returned within 30 days.",
        "An unopened parcel may be returned within 30 days.",
        "Every customer receives a lifetime guarantee.",
    ),
    "de": (
        "Ungeöffnete Pakete werden binnen 30 Tagen zurückgenommen.",
        "Ein ungeöffnetes Paket wird binnen 30 Tage zurückgenommen.",
        "Jede Kundin erhält lebenslange Garantie.",
    ),
    "el": (
        "Η επιστροφή κλειστών δεμάτων γίνεται εντός 30 ημερών.",
        "ΟΙ ΕΠΙΣΤΡΟΦΕΣ ΚΛΕΙΣΤΟΥ ΔΕΜΑΤΟΣ ΓΙΝΟΝΤΑΙ ΕΝΤΟΣ 30 ΗΜΕΡΩΝ.",
        "Κάθε πελάτης λαμβάνει ισόβια εγγύηση.",
    ),
    "zh": ("未开封的包裹可以在30天内退货。", "包裹可以在30天内退货。", "每位顾客都享有终身保修。"),
    "th": ("พัสดุที่ยังไม่เปิดคืนได้ภายใน 30 วัน", "พัสดุคืนได้ภายใน 30 วัน", "ลูกค้าทุกคนรับประกันตลอดชีพ"),
    "hi": (
        "बंद पार्सल 30 दिनों में लौटाए जा सकते हैं।",
        "पार्सल 30 दिनों में लौटाए जा सकते हैं।",
        "हर ग्राहक को आजीवन गारंटी मिलती है।",
    ),
}


def judge(heuristic, response, source=RETURNS, question="Can I return a parcel?", threshold=None):
    record = Record(input=question, response=response, context=[Passage(text=source)], reference=source)
    return apply_heuristic(heuristic, record, threshold)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("heuristic", ON_CONTEXT + ON_REFERENCE)
def test_a_response_that_keeps_to_its_source_passes_and_an_invention_fails(heuristic, language):
    source, kept, invented = LANGUAGES[language]
    assert judge(heuristic, kept, source, question="?").passed
    assert not judge(heuristic, invented, source, question="?").passed


def test_a_reason_gives_the_figure_and_the_words_at_fault():
    finding = judge(Heuristic.CONTEXT_OVERLAP, "Parcels are returned by Zeppelin courier.")
    assert finding.reason == (
        "50% of the response's words are in the context; 80% is needed. Not found: “Zeppelin”, “courier”."
    )


def test_a_score_equal_to_the_threshold_passes():
    response = "Parcels are returned by Zeppelin courier."
    assert judge(Heuristic.CONTEXT_OVERLAP, response, threshold=0.5).passed
    assert not judge(Heuristic.CONTEXT_OVERLAP, response, threshold=0.51).passed


def test_sentence_support_finds_one_invented_sentence_that_the_average_hides():
    response = f"{RETURNS} Shipping costs nothing."
    assert judge(Heuristic.CONTEXT_OVERLAP, response, threshold=0.6).passed
    finding = judge(Heuristic.SENTENCE_SUPPORT, response, threshold=0.6)
    assert not finding.passed
    assert "“Shipping costs nothing.”" in finding.reason


def test_a_short_courtesy_is_not_a_claim_but_a_short_answer_is():
    assert judge(Heuristic.SENTENCE_SUPPORT, f"Happy to help! {RETURNS}").passed
    assert not judge(Heuristic.SENTENCE_SUPPORT, "Never.").passed


def test_phrase_overlap_faults_the_right_words_in_the_wrong_order():
    response = "Unopened refunds reach parcels within your returned card."
    assert judge(Heuristic.CONTEXT_OVERLAP, response).passed
    assert not judge(Heuristic.PHRASE_OVERLAP, response).passed


def test_a_number_must_match_whole():
    finding = judge(Heuristic.CONTEXT_OVERLAP, "Call 1234567.", source="Call 1234568.")
    assert "Not found: “1234567”" in finding.reason


@pytest.mark.parametrize("heuristic", ON_CONTEXT)
def test_a_citation_is_not_a_claim(heuristic):
    assert judge(heuristic, "Refunds reach your card [shop-policy-12].", threshold=1).passed


def test_what_a_tool_returned_is_context():
    record = Record(response="Order 881 has shipped.", tool_calls=[ToolCall(result="order 881: shipped")])
    assert apply_heuristic(Heuristic.CONTEXT_OVERLAP, record, None).passed


def test_repeating_the_question_satisfies_question_overlap_but_earns_no_key_words():
    question, reference = "When do refunds reach my card?", "Refunds reach your card within a week."
    echo = "You ask when refunds reach your card."
    assert judge(Heuristic.QUESTION_OVERLAP, echo, reference, question).passed
    assert not judge(Heuristic.QUESTION_OVERLAP, "We sell hats.", reference, question).passed
    assert not judge(Heuristic.KEY_WORD_OVERLAP, echo, reference, question).passed


def test_length_passes_any_long_response():
    assert judge(Heuristic.LENGTH, "blah " * 50).passed
    assert not judge(Heuristic.LENGTH, "Yes." + " " * 200).passed


@pytest.mark.parametrize("heuristic", ON_CONTEXT + ON_REFERENCE)
@pytest.mark.parametrize("source", ["", " … "])
def test_with_nothing_to_compare_with_there_is_no_verdict(heuristic, source):
    assert judge(heuristic, "Parcels may be returned.", source) is None


def test_an_empty_response_has_nothing_to_support_and_answers_nothing():
    assert all(judge(heuristic, "") is None for heuristic in ON_CONTEXT)
    others = set(Heuristic) - {*ON_CONTEXT, Heuristic.BACKED_ACTIONS}
    assert not any(judge(heuristic, "").passed for heuristic in others)


def test_exactly_the_heuristics_that_need_a_reference_give_no_verdict_without_one():
    record = Record(input="Can I return a parcel?", response=RETURNS, context=[Passage(text=RETURNS)])
    assert {h for h in Heuristic if apply_heuristic(h, record, None) is None} == NEEDS_REFERENCE


@pytest.mark.parametrize("heuristic", [h for h in Heuristic if h is not Heuristic.LENGTH])
def test_a_reason_stays_short_however_long_the_response(heuristic):
    response = f"{'x' * 100_000} {'[' * 10_000} " + " ".join(f"word{n}" for n in range(10_000))
    assert len(judge(heuristic, response).reason) < 700


@pytest.mark.parametrize("heuristic", Heuristic)
def test_every_default_threshold_is_valid(heuristic):
    assert threshold_mistake(heuristic, DEFAULT_THRESHOLDS[heuristic]) is None


@pytest.mark.parametrize(
    ("heuristic", "threshold"),
    [(Heuristic.CONTEXT_OVERLAP, value) for value in (0, -0.1, 80, math.nan)]
    + [(Heuristic.LENGTH, value) for value in (0, 0.8, 10.5, math.inf, math.nan)],
)
def test_a_senseless_threshold_is_refused_with_advice(heuristic, threshold):
    assert "Leave it out to use" in threshold_mistake(heuristic, threshold)
