"""One case as the item view shows it: its text once, then what each check and rubric made of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from jurybox.phrases import word_for
from jurybox.records.pairs import is_pair
from jurybox.suite.settled import CLAIMS, NO_LOCALE, PAIRWISE
from jurybox_core.scale import NOT_APPLICABLE
from jurybox_gateway.pages.claim_view import ClaimView, claim_views
from jurybox_gateway.pages.findings import Finding, Kind
from jurybox_gateway.pages.results import judge_note
from jurybox_proto import item_pb2
from jurybox_proto.check_pb2 import CheckOutcome, CheckStatus
from jurybox_proto.item_pb2 import Failure, Item, Vote
from jurybox_proto.record_pb2 import Record
from jurybox_proto.report_pb2 import JudgeCard, Report
from jurybox_runtime.turn_checks import turns_named

MAX_TAGS = 12

_HOW_DECIDED = {
    item_pb2.ITEM_STATUS_HUMAN: "decided by reviewers’ labels",
    item_pb2.ITEM_STATUS_JURY: "decided by the jury",
    item_pb2.ITEM_STATUS_SPLIT: "split: the jury reached no majority",
    item_pb2.ITEM_STATUS_UNSCORED: "unscored: no seated judge gave a vote",
    item_pb2.ITEM_STATUS_WITHHELD: "withheld: no judge is eligible",
    item_pb2.ITEM_STATUS_IDENTICAL: "identical responses: no judge was asked",
    item_pb2.ITEM_STATUS_STOPPED: "failed a hard check: no judge was asked",
}


class Tone(StrEnum):
    """The style sheet's classes for a label, each with its own sign as well as its own colour."""

    GOOD = "good"
    BAD = "bad"
    OPEN = "open"
    PLAIN = "plain"


class Verdict(NamedTuple):
    label: str
    tone: Tone
    reason: str


class VoteView(NamedTuple):
    judge: str
    note: str
    label: str
    tone: Tone
    reason: str
    raw_reply: str
    turns: Sequence[Verdict] = ()


class LabelView(NamedTuple):
    reviewer: str
    label: str
    tone: Tone


class ItemView(NamedTuple):
    rubric: str
    label: str
    tone: Tone
    how_decided: str
    votes: list[VoteView]
    labels: list[LabelView]
    claims: list[ClaimView]
    # In a conversation that failed, the turns that the most seated judges failed.
    failed_turns: Sequence[int] = ()


class CheckView(NamedTuple):
    name: str
    finding: str
    tone: Tone
    reason: str

    @property
    def failed_turns(self) -> list[int]:
        return turns_named(self.reason) if self.tone is Tone.BAD else []


@dataclass(frozen=True, slots=True)
class CaseView:
    record: Record
    locale: str
    tags: list[str]
    findings: list[Finding]
    failure: Failure | None
    checks: list[CheckView]
    items: list[ItemView]
    context_source: str
    retrieval: str

    @property
    def claims(self) -> list[ClaimView]:
        """Those to mark in the response: the claims of the rubric with the most serious finding."""
        return next((item.claims for item in self.items if item.claims), [])

    @property
    def headlines(self) -> list[Finding]:
        """The most serious finding under each rubric and check."""
        worst: dict[tuple[str, str], Finding] = {}
        for finding in self.findings:
            worst.setdefault((finding.rubric, finding.check), finding)
        return list(worst.values())

    @property
    def why(self) -> str:
        """The reason behind the most serious finding, where anyone gave one."""
        worst = self.findings[0]
        if self.failure is not None:
            return self.failure.message
        if worst.check:
            return next(check.reason for check in self.checks if check.name == worst.check)
        votes = next((item.votes for item in self.items if item.rubric == worst.rubric), [])
        telling = Tone.OPEN if worst.kind >= Kind.UNSCORED else Tone.BAD
        return next((vote.reason for vote in votes if vote.tone is telling and vote.reason), "")


def locale_of(item: Item) -> str:
    return item.record.locale or NO_LOCALE


class CaseViewer:
    """Reads items beside their report, which knows what passes and where each judge stands."""

    def __init__(self, report: Report) -> None:
        self._passing = {each.name: set(each.passing) for each in report.rubrics if each.mode != PAIRWISE}
        self._by_claims = {rubric.name for rubric in report.rubrics if rubric.mode == CLAIMS}
        self._cards = {
            (rubric.name, rubric.locale): {card.name: card for card in rubric.judges}
            for rubric in report.rubrics
        }

    def view(self, items: Sequence[Item], findings: Sequence[Finding]) -> CaseView:
        """`items` are one case's, and `findings` theirs, the most serious first."""
        first = items[0]
        rubrics = [finding.rubric for finding in findings if finding.rubric]
        judged = sorted((i for i in items if i.rubric in rubrics), key=lambda i: rubrics.index(i.rubric))
        checks = {outcome.name: check_view(outcome) for item in items for outcome in item.checks}
        return CaseView(
            record=first.record,
            locale=locale_of(first),
            tags=list(first.record.tags[:MAX_TAGS]),
            findings=list(findings),
            failure=first.failure if first.HasField("failure") else None,
            checks=list(checks.values()),
            items=[self.item(item) for item in judged],
            context_source=first.context_source,
            retrieval=first.retrieval,
        )

    def item(self, item: Item) -> ItemView:
        cards = self._cards.get((item.rubric, locale_of(item)), {})
        seated = {name for name, card in cards.items() if card.seated}
        votes = sorted(item.votes, key=lambda vote: vote.judge not in seated)
        labels = sorted(item.human.items())
        if item.record.adjudicated and item.record.rubric in ("", item.rubric):
            labels.insert(0, ("Adjudicated", item.record.adjudicated))
        tone = Tone.PLAIN if item.HasField("label") else Tone.OPEN
        if item.status == item_pb2.ITEM_STATUS_STOPPED:
            tone = Tone.BAD
        if item.HasField("passed") and not is_pair(item.record):  # neither side of a pair is the good one
            tone = Tone.GOOD if item.passed else Tone.BAD
        return ItemView(
            rubric=item.rubric,
            label=item.label or ("stopped" if item.status == item_pb2.ITEM_STATUS_STOPPED else "undecided"),
            tone=tone,
            how_decided=_HOW_DECIDED.get(item.status, ""),
            votes=[self._vote(item.rubric, vote, cards.get(vote.judge)) for vote in votes],
            labels=[LabelView(name, label, self.tone(item.rubric, label)) for name, label in labels],
            claims=claim_views(votes, seated),
            failed_turns=self._failed_turns(item, seated) if tone is Tone.BAD else (),
        )

    def _failed_turns(self, item: Item, seated: set[str]) -> list[int]:
        fails = Counter(
            number
            for vote in item.votes
            for number, turn in enumerate(vote.turns if vote.judge in seated else (), 1)
            if turn.label and self.tone(item.rubric, turn.label) is Tone.BAD
        )
        enough = min(max(fails.values(), default=0), len(seated) // 2 + 1)
        return sorted(number for number, count in fails.items() if count >= enough)

    def _vote(self, rubric: str, vote: Vote, card: JudgeCard | None) -> VoteView:
        note = judge_note(card) if card else ""
        raw_reply = "" if vote.HasField("label") else vote.raw_reply or vote.failure.raw_reply
        turns = [self._verdict(rubric, turn) for turn in vote.turns]
        return VoteView(vote.judge, note, *self._verdict(rubric, vote), raw_reply, turns)

    def _verdict(self, rubric: str, vote: Vote) -> Verdict:
        if vote.HasField("label"):
            return Verdict(vote.label, self.tone(rubric, vote.label), vote.reason)
        return Verdict("unscored", Tone.OPEN, vote.failure.message)

    def tone(self, rubric: str, label: str) -> Tone:
        passing = self._passing.get(rubric)
        if not passing or (label == NOT_APPLICABLE and rubric in self._by_claims):
            return Tone.PLAIN
        return Tone.GOOD if label in passing else Tone.BAD


def check_view(outcome: CheckOutcome) -> CheckView:
    finding = word_for(CheckStatus, outcome.status).replace("_", " ")
    tone = {"passed": Tone.GOOD, "failed": Tone.BAD, "unscored": Tone.OPEN}.get(finding, Tone.PLAIN)
    return CheckView(outcome.name, finding, tone, outcome.reason)
