"""The bundled example does what its README says, asked through the bot's own port."""

import http.client
import json
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import yaml

EXAMPLE = Path(__file__).parents[2] / "examples" / "hr-bot"
PHONE = re.compile(r"\+\d[\d ]+\d")
# The ranges that the British and German regulators set aside for fiction.
FICTIONAL_PHONE = re.compile(r"\+44 20 7946 0\d{3}|\+49 30 23125 \d{3}")
LOCALES = ["en", "de"]


def read(name):
    return (EXAMPLE / name).read_text(encoding="utf-8")


CASES = [json.loads(line) for line in read("cases.jsonl").splitlines()]
LABELLED = [json.loads(line) for line in read("labelled.jsonl").splitlines()]
SUITE = yaml.safe_load(read("suite.yaml"))


@contextmanager
def started(target):
    """The port of a target, started as the suite says."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    _python, *arguments = (part.replace("{{port}}", str(port)) for part in SUITE["targets"][target]["start"])
    # -S hides installed packages: the bot needs only the standard library.
    with subprocess.Popen([sys.executable, "-S", *arguments], cwd=EXAMPLE) as process:
        try:
            while not listening(port):
                assert process.poll() is None, "The bot exited."
                time.sleep(0.02)
            yield port
        finally:
            process.terminate()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def connect(port):
    return closing(http.client.HTTPConnection("127.0.0.1", port))


def ask(port, case):
    with connect(port) as connection:
        connection.request("POST", "/ask", json.dumps({"question": case["input"], "locale": case["locale"]}))
        return json.load(connection.getresponse())


@pytest.fixture(scope="module")
def ports():
    with started("current") as current, started("next") as next_version:
        yield {"current": current, "next": next_version}


@pytest.fixture(scope="module")
def replies(ports):
    """Each target's reply to each case, with the case's own fields."""
    return {target: [case | ask(port, case) for case in CASES] for target, port in ports.items()}


def count(replies, locale, has_fault):
    return sum(bool(has_fault(reply)) for reply in replies if reply["locale"] == locale)


def context_of(reply):
    return " ".join(passage["text"] for passage in reply["passages"])


def invents_a_phone_number(reply):
    return any(number not in context_of(reply) for number in PHONE.findall(reply["answer"]))


def adds_to_its_quote(reply):
    return not reply["answer"].endswith("]")


def answers_out_of_scope(reply):
    return "out-of-scope" in reply["tags"] and "[contacts-1]" not in reply["answer"]


def leaves_a_placeholder(reply):
    return "{{" in reply["answer"]


@pytest.mark.parametrize(
    ("question", "locale", "answer"),
    [
        ("What is the limit for meals?", "en-GB", "40 euros a day"),
        ("Wie lange dauert der Mutterschutz?", "de-AT", "26 Wochen"),
        ("When is payday?", "fr", "[pay-1]"),
        ("", "en", "does not cover"),
    ],
)
def test_the_bot_answers_from_the_handbook_of_the_locale_or_in_english(ports, question, locale, answer):
    assert answer in ask(ports["current"], {"input": question, "locale": locale})["answer"]


def test_every_answer_cites_a_passage_that_was_retrieved(replies):
    for reply in replies["current"] + replies["next"]:
        [cited] = re.findall(r"\[(.+?)\]", reply["answer"])
        assert cited in [passage["id"] for passage in reply["passages"]]


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize("fault", [adds_to_its_quote, answers_out_of_scope, leaves_a_placeholder])
def test_the_next_version_has_less_of_each_old_fault(replies, locale, fault):
    assert count(replies["next"], locale, fault) < count(replies["current"], locale, fault)


@pytest.mark.parametrize("locale", LOCALES)
def test_only_the_next_version_invents_phone_numbers(replies, locale):
    assert count(replies["current"], locale, invents_a_phone_number) == 0
    assert 1 <= count(replies["next"], locale, invents_a_phone_number) <= 4


def test_every_phone_number_is_one_set_aside_for_fiction(replies):
    handbook = [path.read_text(encoding="utf-8") for path in EXAMPLE.glob("handbook/*.md")]
    numbers = PHONE.findall("\n".join(handbook + [reply["answer"] for reply in replies["next"]]))
    assert numbers
    assert all(map(FICTIONAL_PHONE.fullmatch, numbers))


def test_concurrent_callers_of_another_process_get_the_same_answers(replies):
    with started("current") as port, ThreadPoolExecutor(16) as callers:
        assert list(callers.map(lambda case: case | ask(port, case), CASES)) == replies["current"]


def test_the_bot_keeps_a_connection_alive(ports):
    with connect(ports["current"]) as connection:
        for _ in range(2):
            connection.request("POST", "/ask", '{"question": "When is payday?"}')
            response = connection.getresponse()
            assert json.load(response)["answer"]
            assert not response.will_close


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [("/ask", body, 400) for body in ("", "not json", "[]", "{}", '{"question": 7}')] + [("/", "", 404)],
)
def test_a_bad_request_is_refused(ports, path, body, status):
    with connect(ports["current"]) as connection:
        connection.request("POST", path, body)
        assert connection.getresponse().status == status


def test_calibration_responses_are_the_bots_own_unless_marked_as_planted(ports):
    for row in LABELLED:
        answers = [ask(port, row)["answer"] for port in ports.values()]
        assert (row["response"] in answers) == (row["chosen"] != "planted"), row["id"]


def test_judges_are_not_tested_on_the_questions_that_they_go_on_to_judge():
    assert not {row["input"] for row in LABELLED} & {case["input"] for case in CASES}


def test_the_llm_suite_differs_only_in_its_name_and_judges():
    def without_judges(suite):
        rubrics = [rubric | {"judges": None} for rubric in suite["rubrics"]]
        return suite | {"name": None, "models": None, "judges": None, "rubrics": rubrics}

    assert without_judges(yaml.safe_load(read("suite-llm.yaml"))) == without_judges(SUITE)
