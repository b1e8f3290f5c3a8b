"""A submission's cases. Rows that share an id become one case."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from jurybox.errors import InputError
from jurybox.records.conversations import USER, is_scenario, opening
from jurybox.records.pairs import is_pair
from jurybox.selection import is_selected
from jurybox.suite.settled import PAIRWISE, rubric_named
from jurybox.suite.templates import FIELD_PREFIX, placeholders
from jurybox_core.digest import digest
from jurybox_core.scale import PAIR_SCALE
from jurybox_gateway.intake import rows
from jurybox_gateway.intake.spool import Spool
from jurybox_proto.record_pb2 import Record, Turn
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.stored_pb2 import Case, Response
from jurybox_proto.suite_pb2 import Rubric, Suite
from jurybox_runtime.store.content import conversation_key, item_key
from jurybox_runtime.store.rows import answered

MAX_CASES = 2_000_000
MAX_AUDITED = 500
UNNAMED_RUBRIC = "quality"
_CASE_FIELDS = (
    "input",
    "history",
    "context",
    "reference",
    "locale",
    "expected",
    "fields",
    "expected_calls",
    "scenario",
    "conversation",
)
_ABOUT_THE_RESPONSE = ("response", "response_a", "response_b", "tool_calls", "latency_ms", "all_turns")
_ABOUT_A_RUBRIC = ("rubric", "human", "adjudicated", "judges", "orders", "chosen", "item")


class Cases:
    def __init__(self, spec: RunSpec) -> None:
        self._spec = spec
        self.spool = Spool(Case)
        self.labelled_rows = 0
        self.locales: set[str] = set()
        self._positions: dict[str, int] = {}
        self._by_conversation: dict[str, list[int]] | None = None
        self._audited: dict[str, Rubric] = {}

    def __contains__(self, case_id: str) -> bool:
        return case_id in self._positions

    def add(self, row: Record) -> None:
        rows.check_row(row)
        self.labelled_rows += rows.is_labelled(row)
        row.id = row.id or f"case-{len(self.spool) + 1}"
        case = self._case_of(row)
        position = self._positions.setdefault(row.id, len(self.spool))
        if position < len(self.spool):
            self.spool[position] = _merged(self.spool[position], case)
        elif position < MAX_CASES:
            self.spool.append(case)
        else:
            raise InputError(f"a run takes at most {MAX_CASES:,} cases.")

    def add_recorded(self, row: Record) -> bool:
        """Whether the row answers any case."""
        rows.check_row(row)
        if is_pair(row):
            raise InputError(
                "the row is a pair, and a target gives one response. `jurybox audit` reads pairs."
            )
        positions = self.matching(row)
        if row.id in self._positions and not positions:
            raise InputError(f"the id {row.id!r} has another input here than among the cases.")
        if not positions or not (row.response.strip() or row.tool_calls):
            return False
        self.labelled_rows += rows.is_labelled(row)
        response = _response_of(row, with_context=True)
        cases = {position: self.spool[position] for position in positions}
        if is_scenario(cases[positions[0]].record):
            response.played.extend([*row.history, Turn(role=USER, content=row.input)])
            response.all_turns = True
        position = next((at for at, case in cases.items() if not case.HasField("recorded")), None)
        if position is not None:
            cases[position].recorded.CopyFrom(response)
            self.spool[position] = cases[position]
        elif all(case.recorded.text != response.text for case in cases.values()):
            raise InputError(f"case {cases[positions[0]].record.id!r} already has another recorded response.")
        return True

    def matching(self, row: Record) -> list[int]:
        """The cases that a row of another file speaks of: by its id, or else by what it asks."""
        if row.id in self._positions:
            position = self._positions[row.id]
            known_case = self.spool[position].record
            asked = opening(row) if is_scenario(known_case) else row.input
            return [position] if known_case.input.strip() == asked.strip() else []
        if self._by_conversation is None:
            self._by_conversation = defaultdict(list)
            for position, case in enumerate(self.spool):
                self._by_conversation[conversation_key(case.record)].append(position)
        known = self._by_conversation.get(conversation_key(row), [])
        return [at for at in known if not row.id or self.spool[at].record.id == f"case-{at + 1}"]

    def finished(self) -> Iterator[Case]:
        """Each case as it is to be stored, once all rows are in."""
        suite, repeats = self._spec.suite, defaultdict[str, int](int)
        self._keep_checks_from_pairs()
        locale, check = rows.default_locale(suite), self._fitness_check()
        for case in self.spool:
            record = case.record
            record.locale = record.locale or locale
            self.locales.add(record.locale)
            if not is_selected(record, self._spec.select):
                continue
            with rows.at(record.place):
                check(record)
                self._check_modes(case)
            for row in (record, *case.assessments):
                row.ClearField("place")
            if not self._spec.audit:
                case.ClearField("assessments")
            sameness = digest(item_key(answered(record, case.recorded)))[:16]
            case.repeat = repeats[sameness]
            repeats[sameness] += 1
            yield case

    def audited_rubrics(self) -> list[Rubric]:
        for rubric in self._audited.values():
            rubric.judges.sort()
        return list(self._audited.values())

    def _keep_checks_from_pairs(self) -> None:
        pairwise = {rubric.mode == PAIRWISE for rubric in self._audited.values()}
        if self._spec.suite.checks and True in pairwise:
            if False in pairwise:
                raise InputError("Hard checks take single responses. Audit the pairs apart from the others.")
            self._spec.suite.ClearField("checks")
            self._spec.notes.append("Hard checks take single responses, so they were not run on these pairs.")

    def _check_modes(self, case: Case) -> None:
        """One row may bring the responses, and another the labels."""
        for assessment in case.assessments if self._spec.audit else ():
            rubric = self._audited[assessment.rubric.casefold()]
            if rubric.mode == PAIRWISE and not case.recorded.HasField("rival"):
                raise InputError(f"{rubric.name} compares pairs. Give the case response_a and response_b.")
            if case.recorded.HasField("rival"):
                rows.check_mode(Record(response_a=""), rubric)

    def _fitness_check(self) -> Callable[[Record], None]:
        """What refuses a case that the target, a rubric or a check could not take."""
        # The generator reads cases only so as not to repeat them.
        suite = Suite() if self._spec.HasField("order") else self._spec.suite
        needy, target = rows.rubrics_that_need_a_reference(suite), suite.targets.get(self._spec.target)
        used = placeholders(target.http, "value") if target else set()
        fields = [name.removeprefix(FIELD_PREFIX) for name in used if name.startswith(FIELD_PREFIX)]

        targets = sorted({self._spec.target, self._spec.release.baseline})

        def check(record: Record) -> None:
            for name in targets:
                rows.check_fits_target(record, suite, name)
            if needy and not record.reference.strip():
                raise InputError(f"case {record.id!r} has no reference, which the rubric {needy[0]} needs.")
            if missing := [name for name in fields if name not in record.fields]:
                raise InputError(f"case {record.id!r} has no {missing[0]}, which the target's request uses.")
            rows.check_fits_checks(record, suite)

        return check

    def _case_of(self, row: Record) -> Case:
        case = Case(record=row)
        for name in (*_ABOUT_THE_RESPONSE, *_ABOUT_A_RUBRIC):
            case.record.ClearField(name)  # type: ignore[arg-type]
        if row.all_turns or self._spec.audit or (row.history and rows.has_response(row)):
            case.record.ClearField("scenario")  # it has been played
        rows.check_scenario(case.record)
        case.record.tags[:] = dict.fromkeys(row.tags)
        if not self._spec.audit:
            case.assessments.add(rubric=row.rubric, place=row.place)
            return case
        rubric = self._audited_rubric(row)
        rows.spell_labels(row, rubric, "Other options are given with --options." * (rubric.mode != PAIRWISE))
        case.recorded.CopyFrom(_response_of(row, with_context=False))
        case.assessments.add(
            rubric=rubric.name,
            human=row.human,
            adjudicated=row.adjudicated,
            judges=row.judges,
            orders=row.orders,
            chosen=row.chosen,
            place=row.place,
        )
        return case

    def _audited_rubric(self, row: Record) -> Rubric:
        """Rubrics are whichever the rows name. A declared one with no name gives the others their options."""
        declared = self._spec.suite.rubrics
        name = row.rubric or (declared[0].name if len(declared) == 1 else "") or UNNAMED_RUBRIC
        if name.casefold() not in self._audited:
            rubric = self._audited[name.casefold()] = Rubric()
            try:
                rubric.CopyFrom(rubric_named(self._spec.suite, name))
            except InputError:
                unnamed = Rubric(options=["pass", "fail"], passing=["pass"])
                rubric.CopyFrom(next((each for each in declared if not each.name), unnamed))
                if is_pair(row) or row.orders:
                    rubric.CopyFrom(
                        Rubric(mode=PAIRWISE, options=PAIR_SCALE.options, passing=PAIR_SCALE.passing)
                    )
                rubric.name = name
        rubric = self._audited[name.casefold()]
        rubric.judges.extend({*row.judges, *row.orders} - set(rubric.judges))
        if max(len(self._audited), len(rubric.judges)) > MAX_AUDITED:
            raise InputError(f"an audit takes at most {MAX_AUDITED} rubrics, and as many judges for each.")
        return rubric


def _response_of(row: Record, *, with_context: bool) -> Response:
    response = Response(text=row.response, tool_calls=row.tool_calls, all_turns=row.all_turns)
    if is_pair(row):
        response.rival, response.text = row.response_a, row.response_b
    if row.HasField("latency_ms"):
        response.latency_ms = row.latency_ms
    if with_context and row.context:
        response.MergeFrom(Response(context=row.context, reports_context=True))
    return response


def _merged(case: Case, later: Case) -> Case:
    """A later row may repeat the case or leave parts of it out, but not contradict it."""
    record, new = case.record, later.assessments[0]
    repeated = f"the id {record.id!r} is repeated from {record.place}"
    for name in _CASE_FIELDS:
        known, given = _stated(record, name), _stated(later.record, name)
        if known and given and known != given and name != "fields":
            raise InputError(f"{repeated}, with another {name}. Give each case its own id.")
        if given and not known:
            record.MergeFrom(Record(**{name: given}))
    record.tags[:] = dict.fromkeys([*record.tags, *later.record.tags])
    said, says = _said(case.recorded), _said(later.recorded)
    if said and says and said != says:
        raise InputError(f"{repeated}, with another response. Give each response its own id.")
    if says and not said:
        case.recorded.CopyFrom(later.recorded)
    same = next((each for each in case.assessments if each.rubric == new.rubric), None)
    if same is None:
        case.assessments.append(new)
    elif _file_of(same) == _file_of(new) or _contradict(same, new):
        raise InputError(
            f"the id {record.id!r} is repeated from {same.place}. "
            "Rows share an id only under different rubrics."
        )
    else:
        same.MergeFrom(new)
    return case


def _stated(record: Record, name: str) -> Any:
    return None if name == "scenario" and not record.HasField("scenario") else getattr(record, name)


def _said(response: Response) -> list[str]:
    return (
        [response.rival, response.text]
        if response.HasField("rival")
        else [response.text] * bool(response.text)
    )


def _file_of(row: Record) -> str:
    """Labels may come in one file and votes in another."""
    return row.place.rpartition(", ")[0]


def _contradict(one: Record, other: Record) -> bool:
    pairs: list[tuple[Any, Any]] = [
        (one.human, other.human),
        (one.judges, other.judges),
        (one.orders, other.orders),
    ]
    return any(mine[name] != theirs[name] for mine, theirs in pairs for name in mine.keys() & theirs.keys())
