"""The cases that a suite already has, which new ones must not repeat."""

from collections import defaultdict
from collections.abc import Iterable

from jurybox.language import wrong_language
from jurybox_core.duplicates import NearDuplicates
from jurybox_generator.handbook import Handbook
from jurybox_proto.generation_pb2 import Draft
from jurybox_proto.record_pb2 import Record

QUESTIONS_SHOWN = 5
CHARACTERS_SHOWN = 300


class HeldQuestions:
    """By locale and passage. Those out of scope have no passage."""

    def __init__(self, cases: Iterable[Record] = ()) -> None:
        self._questions: dict[tuple[str, str], list[str]] = defaultdict(list)
        for case in cases:
            self.add(case)

    def add(self, case: Record) -> None:
        source = case.fields.get("source", "")
        if source or case.fields.get("scope") == "out_of_kb":
            self._questions[case.locale, source].append(case.input[:CHARACTERS_SHOWN])

    def show_to(self, draft: Draft) -> None:
        draft.held[:] = self._questions[draft.plan.locale, draft.source.id][-QUESTIONS_SHOWN:]


class CaseSieve:
    """For the drafts that are `written`. Of the cases' texts it keeps only those near one of them."""

    def __init__(self, cases: Iterable[Record], written: Iterable[Draft], handbook: Handbook) -> None:
        self._handbook = handbook
        self._ids: set[str] = set()
        self._texts = NearDuplicates()
        self._questions = HeldQuestions()
        new = NearDuplicates()
        for draft in written:
            new.add(draft.record.input)
        for case in cases:
            self._hold(case, with_text=new.find(case.input) is not None)

    def objection(self, draft: Draft) -> str | None:
        if reason := self._fault(draft):
            draft.turned_down.append(draft.record.input[:CHARACTERS_SHOWN])
            self._questions.show_to(draft)
        else:
            self._hold(draft.record, with_text=True)
        return reason

    def _fault(self, draft: Draft) -> str | None:
        case = draft.record
        if wrong_language(case.input, draft.plan.locale):
            return "wrong language"
        # An id comes from the first wording, and so still tells of it after an edit.
        if case.id in self._ids or self._texts.find(case.input):
            return "near-duplicate"
        if not draft.HasField("source") and self._handbook.clearly_covers(case.input):
            return "covered by the documents"
        return None

    def _hold(self, case: Record, *, with_text: bool) -> None:
        self._ids.add(case.id)
        self._questions.add(case)
        if with_text:
            self._texts.add(case.input)
