"""What an import read, and what it left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from jurybox.phrases import counted


class Skip(StrEnum):
    """Why a logged call is in no record."""

    FAILED = "that ended in an error"
    NO_CONTENT = "with no recorded content"
    CUT_SHORT = "whose content was cut short in the log"
    NO_QUESTION = "with no message from a user"
    NO_ANSWER = "with no answer"
    UNANSWERED = "whose last question has no answer, keeping the turns before it"
    INNER = "made within an agent's own work"


@dataclass
class Tally:
    conversations: int = 0
    answers: int = 0
    tool_calls: int = 0
    calls: int = 0
    other_spans: int = 0
    attachments: int = 0
    system_prompts: int = 0
    keeps_system: bool = True
    skipped: Counter[Skip] = field(default_factory=Counter)
    first_skipped: dict[Skip, str] = field(default_factory=dict)

    def skip(self, why: Skip, place: str) -> None:
        self.skipped[why] += 1
        self.first_skipped.setdefault(why, place)

    @property
    def headline(self) -> str:
        return (
            f"Read {counted(self.conversations, 'conversation')} from {counted(self.calls, 'logged call')}, "
            f"with {counted(self.answers, 'answer')} and {counted(self.tool_calls, 'tool call')}."
        )

    def skips(self) -> Iterator[str]:
        for why, count in self.skipped.most_common():
            yield f"Skipped {counted(count, 'call')} {why}. The first is at {self.first_skipped[why]}."

    def remarks(self) -> Iterator[str]:
        yield from self.skips()
        if self.other_spans:
            yield f"Passed over {counted(self.other_spans, 'span')} other than of chat, agents and tools."
        if self.attachments:
            yield f"A marker such as [image] stands for {counted(self.attachments, 'part')} other than text."
        if self.system_prompts:
            prompts = f"the system prompt of {counted(self.system_prompts, 'conversation')}"
            yield f"Kept {prompts}, for judges to read." if self.keeps_system else f"Left out {prompts}."
