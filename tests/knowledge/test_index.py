import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox.knowledge.files import find_documents
from jurybox.knowledge.index import Index
from jurybox.knowledge.reading import read_document

TEXTS = {
    "en leave": "Unused days are carried over once a manager has approved them.",
    "en pay": "Salaries are paid monthly. Our policies cover hiring, on form HR204.",
    "de leave": "Resturlaub verfällt Ende März.",
    "de pay": "Die Gehaltsabrechnung nennt Zuschläge für Kinder und die Straße.",
    "zh leave": "员工每年可以享受二十五天带薪年假。",
    "zh pay": "工资在每月最后一个工作日发放，已扣税。",
    "ja leave": "有給休暇は上司に申請してください。",
    "ja pay": "ボーナスは十二月に振り込まれます。",
    "el leave": "Οι εργαζόμενοι δικαιούνται είκοσι ημέρες άδειας.",
    "el pay": "Ο μισθός καταβάλλεται στο τέλος του μήνα.",
}


@pytest.fixture(scope="module")
def index():
    return Index(list(TEXTS.values()))


@pytest.mark.parametrize(
    ("best", "query"),
    [
        (best, query)
        for best, queries in {
            "en leave": ["Can I carry a day?", "approval"],
            "en pay": ["salary", "POLICY", "hired", "ｈｒ２０４"],
            "de leave": ["Urlaub", "Wann verfallen Urlaube?", "Maerz"],
            "de pay": ["Gehälter", "Abrechnungen", "Zuschlag", "Kindern", "STRASSE"],
            "zh leave": ["我有多少天年假？"],
            "zh pay": ["什么时候发工资", "税"],
            "ja leave": ["休みを申請したい"],
            "ja pay": ["ﾎﾞｰﾅｽはいつ", "振込"],
            "el leave": ["ΑΔΕΙΑ", "αδειών", "εργαζομένου", "ημερών"],
            "el pay": ["ΜΙΣΘΟΣ", "μισθοσ", "των μισθών", "μήνες"],
        }.items()
        for query in queries
    ],
)
def test_other_forms_of_a_word_are_found_in_a_corpus_of_mixed_languages(index, best, query):
    assert [list(TEXTS)[position] for position in index.search(query, 1)] == [best]


@pytest.mark.parametrize("query", ["", "?!", "zebra", "the and", "HR205", "\0\ud800"])
def test_a_query_that_shares_no_word_finds_nothing(index, query):
    assert index.search(query, 5) == []


@pytest.mark.parametrize("texts", [[], [""], ["?", "the"]])
def test_an_index_without_words_finds_nothing(texts):
    assert Index(texts).search("the leave", 5) == []


def test_a_whole_word_beats_a_part():
    assert Index(["Resturlaub", "Urlaubsantrag", "Urlaub"]).search("Urlaub", 5)[0] == 2


@pytest.mark.parametrize(("limit", "found"), [(0, []), (3, [1, 2, 3]), (99, list(range(1, 51)))])
def test_the_earlier_text_wins_a_tie(limit, found):
    assert Index(["pay", *["leave"] * 50]).search("leave", limit) == found


def test_a_huge_query_is_searched_by_its_two_ends(index):
    filler = " zebra " * 150_000
    assert sorted(index.search(f"salary{filler}Urlaub{filler}μισθός", 5)) == [1, 9]


def test_threads_can_search_at_once(index):
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: index.search(text, 1)[0], list(TEXTS.values()) * 50))
    assert found == list(range(len(TEXTS))) * 50


WORDS = st.lists(st.sampled_from(["leave", "pay", "年假", "άδεια", "7"]), max_size=5).map(" ".join)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(WORDS, max_size=12), WORDS, st.integers(0, 12))
def test_a_limit_only_shortens_the_ranking_of_the_texts_that_match(texts, query, limit):
    index = Index(texts)
    ranking = index.search(query, len(texts))
    assert index.search(query, limit) == ranking[:limit]
    assert sorted(ranking) == [at for at, text in enumerate(texts) if set(text.split()) & set(query.split())]


def test_the_examples_questions_find_their_topic():
    example = Path(__file__).parents[2] / "examples/hr-bot"
    documents = find_documents(example, ["handbook"])
    sections = [each for name, path in documents for each in read_document(name, path.read_bytes()).sections]
    index = Index([f"{section.heading}\n{section.text}" for section in sections])
    names = {name for name, _ in documents}
    found = [
        wanted in {sections[position].document for position in index.search(case["input"], 5)}
        for case in map(json.loads, (example / "cases.jsonl").read_text(encoding="utf-8").splitlines())
        if (wanted := f"handbook/{case['tags'][0]}.{case['locale']}.md") in names
    ]
    assert sum(found) > 0.9 * len(found)
