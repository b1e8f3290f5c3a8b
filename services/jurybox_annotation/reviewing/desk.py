"""One reviewer at one queue: taking, labelling, skipping and undoing."""

from itertools import islice

from jurybox.errors import ConflictError, InputError
from jurybox_annotation.labels import ADJUDICATOR
from jurybox_annotation.reviewing import assisting, giving, screens
from jurybox_annotation.reviewing.call import Call
from jurybox_annotation.reviewing.holds import Hold, Holds, State
from jurybox_annotation.reviewing.queues import Line
from jurybox_annotation.reviewing.review_queue import ReviewLine
from jurybox_annotation.reviewing.sample_queues import AdjudicationLine, SampleLine
from jurybox_annotation.reviewing.workplace import Entry, Workplace
from jurybox_proto import review_pb2 as review
from jurybox_proto.record_pb2 import CHOSEN_REVIEW
from jurybox_proto.review_pb2 import Desk, GivenLabel, ItemName, Shown, TakeItemResponse
from jurybox_runtime.store.statements import lock

MAX_NAME = 200
LINES: dict[int, type[Line]] = {line.kind: line for line in (SampleLine, AdjudicationLine, ReviewLine)}


def reviewer_named(name: str) -> str:
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise InputError(f"A reviewer needs a name: one line of at most {MAX_NAME} characters.")
    return name.strip()


class Seat:
    def __init__(self, call: Call, desk: Desk) -> None:
        desk.reviewer = reviewer_named(desk.reviewer)
        self._call = call
        self.desk = desk
        self.place = Workplace(call.connection, call.project, desk.run_id)
        self.place.check_takes_labels()
        if desk.kind not in (0, *LINES) or not desk.locale.isprintable():
            raise InputError("There is no such queue.")
        desk.rubric = desk.rubric and self.place.rubric(desk.rubric).name
        self.holds = Holds(call.connection, self.place.run, desk.reviewer, call.runtime.lease_seconds)

    def line(self, kind: int = 0) -> Line:
        return LINES[kind or self.desk.kind](self.place, self.desk, self.holds)

    def wait_for_turn(self) -> None:
        lock(self._call.connection, self._call.project, "labels", self.place.suite.name)

    def take(self, line: Line, hold: Hold | None = None) -> TakeItemResponse:
        upcoming = list(islice(line.free(), 1 + assisting.AHEAD))
        hold = hold or self._in_hand(line) or self._new_hold(upcoming)
        self.holds.let_go(line.kind)
        response = TakeItemResponse(queue=line.progress())
        if hold:
            assisting.ask_ahead(self._call, self.place, line.kind, [hold.entry, *upcoming])
            response.assignment.CopyFrom(screens.assignment(self.place, hold, self.desk))
            self.holds.save(hold)
        if last := self.holds.last_step(line.kind):
            response.last.CopyFrom(screens.last_step(self.place, last, self.desk.reviewer))
        return response

    def give(self, name: ItemName, label: str, note: str) -> TakeItemResponse:
        hold = self._handed(name)
        entry, adjudicating = hold.entry, hold.queue == review.QUEUE_KIND_ADJUDICATION
        given = GivenLabel(
            reviewer=self.desk.reviewer, note=note.strip(), shown=hold.shown, adjudicates=adjudicating
        )
        given.label = screens.turned(hold, giving.option_named(self.place, entry, label))
        if screens.needs_note(entry) and not given.note:
            raise InputError("Say in a note why you chose this. It can stop a release, and is kept with it.")
        if adjudicating and hold.state != State.LABELLED and self._is_adjudicated(entry):
            raise ConflictError("Someone else has settled this item meanwhile, and their label stands.")
        if self._saw_a_judges_suggestion(hold):
            entry = entry._replace(chosen=CHOSEN_REVIEW)
        giving.store_label(self._call, self.place, entry, given)
        return self._move_on(hold, State.LABELLED)

    def skip(self, name: ItemName) -> TakeItemResponse:
        hold = self._handed(name)
        return self.take(self.line()) if hold.state == State.LABELLED else self._move_on(hold, State.SKIPPED)

    def undo(self, name: ItemName) -> TakeItemResponse:
        hold = self._handed(name)
        entry = hold.entry
        if hold.state == State.LABELLED:
            if hold.queue != review.QUEUE_KIND_ADJUDICATION and self._is_adjudicated(entry):
                raise ConflictError(
                    "This item has been adjudicated since, so your label can no longer be taken back."
                )
            if self._saw_a_judges_suggestion(hold):
                entry = entry._replace(chosen=CHOSEN_REVIEW)
            giving.take_back(self._call, self.place, entry, self.desk.reviewer)
        hold.state = State.HELD
        self.holds.save(hold)
        return self.take(self.line(), hold)

    def override(self, name: ItemName, label: str, note: str) -> None:
        """From an item's own page, in sight of everything. It settles the row, whatever others said."""
        entry = self.place.entry(name)
        given = GivenLabel(reviewer=self.desk.reviewer, note=note.strip(), adjudicates=True)
        given.MergeFrom(
            GivenLabel(
                label=giving.option_named(self.place, entry, label), shown=Shown(votes=True, labels=True)
            )
        )
        giving.store_label(self._call, self.place, entry, given)

    def _move_on(self, hold: Hold, state: State) -> TakeItemResponse:
        hold.state = state
        self.holds.save(hold)
        line = self.line()
        if line.settles(hold.entry):
            self._call.revise = self.place.home.run
        elif state == State.LABELLED:
            giving.preview(self._call, self.place, hold.entry)
        return self.take(line)

    def _handed(self, name: ItemName) -> Hold:
        """A hold that has lapsed still counts, so that no label is lost."""
        if hold := self.holds.find(name.position, self.place.rubric(name.rubric).name, self.desk.kind):
            return hold
        raise InputError(
            f"That item was not handed to {self.desk.reviewer} in this queue. Take the next one."
        )

    def _in_hand(self, line: Line) -> Hold | None:
        hold = self.holds.in_hand(line.kind)
        fits = (
            hold
            and hold.entry.rubric in self.place.markers
            and line.at_desk(hold.entry.rubric, hold.entry.locale)
        )
        return hold if fits else None

    def _new_hold(self, upcoming: list[Entry]) -> Hold | None:
        if not upcoming:
            return None
        earlier = self.holds.find(*upcoming[0].name, self.desk.kind)
        return Hold(self.desk.kind, upcoming[0], earlier.shown if earlier else Shown())

    def _is_adjudicated(self, entry: Entry) -> bool:
        (mark,) = self.place.marks([entry])
        return ADJUDICATOR in (mark.reviewed if entry.chosen == CHOSEN_REVIEW else mark.blind)

    def _saw_a_judges_suggestion(self, hold: Hold) -> bool:
        """Then the label that they gave before goes on testing the judges, and a new one decides the row."""
        return bool(hold.shown.suggestion) and assisting.is_a_judge(self.place, hold.entry)
