import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox_core.duplicates import NearDuplicates

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
LEAVE = "How many days of annual leave do I get?"
LONG = "I lost the receipt for a taxi ride to the airport last week. How do I claim the 40 euros back?"
VOCABULARY = [f"{letter}zz" for letter in "abcdefghijklmnopqrst"]


def holding(*texts):
    held = NearDuplicates()
    for text in texts:
        held.add(text)
    return held


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (LEAVE, "HOW MANY DAYS OF ANNUAL LEAVE DO I GET"),
        (LEAVE, "Hi there, how many days of annual leave do I get? Thanks in advance!"),
        (LEAVE, "How many annual leave days can I have?"),
        (LEAVE, "Could you tell me how many days of annual leave I receive?"),
        (LONG, LONG.replace("lost", "misplaced")),
        (LONG, LONG.replace("taxi", "short taxi")),
        ("Why can't I sign in?", "Why can I not sign in"),
        ("Wie viele Urlaubstage habe ich?", "Guten Tag, wie viele Urlaubstage bekomme ich eigentlich?"),
        ("Πόσες μέρες άδεια έχω;", "Γεια σας! ΠΟΣΕΣ ΜΕΡΕΣ ΑΔΕΙΑ ΕΧΩ"),
        ("我每年有多少天年假？", "你好，请问年假我每年有多少天"),
        (
            "上周去机场的出租车发票丢失了，应该怎么申请报销费用？",
            "上周去机场的出租车收据丢失了，应该怎么申请报销费用",
        ),
        ("有給休暇は何日ありますか？", "こんにちは。有給休暇は何日ありますか"),
        ("Сколько дней отпуска мне положено?", "Здравствуйте, сколько мне положено дней отпуска"),
        ("मुझे कितनी छुट्टी मिलती है?", "नमस्ते, मुझे छुट्टी कितनी मिलती है"),
    ],
)
def test_the_same_question_in_other_dress_is_found(first, second):
    assert holding("Where is my payslip?", first).find(second) == first
    assert holding(second).find(first) == second


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (LEAVE, "How many days of sick leave do I get?"),
        (LEAVE, "How many days of unpaid annual leave do I get?"),
        ("When is the bonus paid?", "How is the bonus paid?"),
        ("What is the hotel limit in the UK?", "What is the hotel limit in the US?"),
        (LONG, LONG.replace("40", "400")),
        (LONG, LONG.replace("lost", "haven't lost")),
        ("Wie lange dauert der Mutterschutz?", "Wie lange dauert die Elternzeit?"),
        ("全职员工每年可以休多少天带薪年假？", "全职员工每年可以休多少天带薪病假？"),
        ("ลาป่วยได้กี่วัน", "ลาพักร้อนได้กี่วัน"),
        ("연차는 며칠인가요?", "병가는 며칠인가요?"),
        ("Hello", "Thanks"),
        ("👍", "???"),
    ],
)
def test_questions_that_ask_different_things_are_kept_apart(first, second):
    assert holding(first).find(second) is None
    assert holding(second).find(first) is None


@quick
@given(st.text())
def test_any_text_is_found_once_it_is_held(text):
    assert holding().find(text) is None
    assert holding(text).find(text) == text


word_sets = st.sets(st.sampled_from(VOCABULARY), max_size=14).map(lambda gone: set(VOCABULARY) - gone)


@quick
@given(st.lists(word_sets, max_size=15), word_sets)
def test_the_index_finds_what_comparing_every_pair_would(held, asked):
    def near(words):
        return max(len(words - asked), len(asked - words)) <= min(len(words), len(asked)) // 8

    found = holding(*(" ".join(sorted(words)) for words in held)).find(" ".join(sorted(asked)))
    assert near(set(found.split())) if found else not any(map(near, held))
