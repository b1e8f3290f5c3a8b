"""What the stand-in models reply. They answer at once."""

import json
import re

from benchmarks.features.suites import JUDGES
from benchmarks.features.texts import Texts
from tests.support.claim_judges import claim_judge
from tests.support.pairs import pair_judge
from tests.support.stand_in import Call, fair_judge
from tests.support.writer import QUESTIONS, asked_for, cases_reply, writer
from tests.tuning.blind_spot import blind_judge, tuner

THEMES = 5
_LOCALES = {"English": "en", "German": "de", "Greek": "el"}


def _bot(call: Call) -> str:
    texts = Texts(call.last_message)
    return " ".join(texts.sentences(texts.locale(), 3)) + " It is BAD." * (texts.random() < 0.05)


def _user(call: Call) -> str:
    texts = Texts(call.last_message)
    return json.dumps({"done": texts.random() < 0.3, "message": texts.question("en")})


def _judge(call: Call) -> str:
    if "<claims-" in call.last_message:
        return claim_judge(call)
    return pair_judge(call) if "<response-A-" in call.last_message else fair_judge(call)


def _writer(call: Call) -> str:
    texts = Texts(call.prompt)

    def question(call: Call, _: str) -> str:
        language = re.findall(r"`expected` in (\w+)", call.last_message)[0]
        return QUESTIONS[language].format(texts.phrase(_LOCALES[language], texts.about(5)))

    if asked_for(call) == "cases":
        return cases_reply(call, question)
    if asked_for(call) not in ("naming", "placements"):
        return writer(call)
    themes = [
        {"name": texts.phrase("en", 6), "description": texts.sentence("en"), "fix": texts.sentence("en")}
        for _ in range(THEMES)
    ]
    failures = re.findall(r"^Failure (\d+)$", call.last_message, re.MULTILINE)
    placements = [{"failure": int(number), "theme": texts.randint(1, THEMES)} for number in failures]
    return json.dumps({"themes": themes, "placements": placements})


MODELS = {
    "bot": _bot,
    "user": _user,
    "writer": _writer,
    "blind": blind_judge,
    "tuner": tuner,
    **dict.fromkeys(JUDGES, _judge),
}
