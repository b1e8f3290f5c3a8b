"""A whole conversation as a recorded response."""

from collections.abc import Sequence

from jurybox.language import guesses_for, is_detectable, prose_sample
from jurybox.records.conversations import ASSISTANT, USER
from jurybox.traffic.folding import keys_of
from jurybox.traffic.messages import SYSTEM, Exchange, Said
from jurybox.traffic.tally import Tally
from jurybox.traffic.using import SKIPPED, TAG
from jurybox_core.digest import digest
from jurybox_proto.record_pb2 import Record, ToolCall, Turn


def record_of(conversation: Exchange, tally: Tally, locales: Sequence[str]) -> Record:
    turns = conversation.turns
    *history, question, answer = map(_turn, turns)
    # A greeting, or what is left of a turn that the log cut off, answers no question here.
    if history and history[0].role == ASSISTANT:
        del history[0]
    if system := "\n\n".join(filter(str.strip, conversation.system)):
        tally.system_prompts += 1
        history[:0] = [Turn(role=SYSTEM, content=system)] * tally.keeps_system
    answers = [answer, *(turn for turn in history if turn.role == ASSISTANT)]
    tally.conversations += 1
    tally.answers += len(answers)
    tally.tool_calls += sum(len(turn.tool_calls) for turn in answers)
    tally.attachments += sum(said.attachments for said in turns)
    # The same conversation has the same id in every import.
    name = digest(conversation.conversation, keys_of(turns)[-1], str(turns[-1].unfinished))
    fields = {"logged_at": conversation.place, "conversation_id": conversation.conversation}
    fields[SKIPPED] = " ".join(tally.skips()) if tally.conversations == 1 else ""
    return Record(
        id=f"traffic-{name[:16]}",
        input=question.content,
        history=history,
        response=answer.content,
        tool_calls=answer.tool_calls,
        all_turns=len(answers) > 1,
        locale=_locale(turns, locales),
        conversation=conversation.conversation * conversation.forked,
        tags=[TAG],
        fields={column: value for column, value in fields.items() if value},
        place=conversation.place,
    )


def _turn(said: Said) -> Turn:
    calls = (ToolCall(name=call.name, arguments=call.arguments, result=call.result) for call in said.calls)
    return Turn(role=said.role, content="\n\n".join(said.texts), tool_calls=calls)


def _locale(turns: list[Said], locales: Sequence[str]) -> str:
    if len(locales) < 2:
        return "".join(locales)
    sample = prose_sample(" ".join(text for said in turns if said.role == USER for text in said.texts))
    guesses = guesses_for(sample, list(filter(is_detectable, locales)))
    return max(guesses, key=lambda locale: guesses[locale].wanted_chance, default="")
