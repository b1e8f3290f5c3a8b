"""Calls that need not be made: in a rerun, and with --lean."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.measuring import reference_file
from benchmarks.targets.rows import Row
from jurybox_core.jury import majority
from tests.support.stand_in import StandIn, echo_bot, vote
from tests.support.team import Team, cases, read_lines

CASES = 2000
SAMPLES = 40
LABELS = 50


@contextmanager
def _team() -> Iterator[Team]:
    with TemporaryDirectory() as folder, closing(StandIn()) as server:
        yield Team(Path(folder), server)


def rerun() -> Iterator[Row]:
    def changed(call):
        return echo_bot(call) + " Anything else?" * (call.last_message.split()[1][-1] == "7")

    with _team() as team:
        team.write("cases.jsonl", cases(CASES))
        team.run()
        team.stand_in.calls.clear()
        team.stand_in.models["bot"] = changed
        finished = team.run().status == 0
        judged = [call.section("response") for call in team.stand_in.judge_calls()]
    needed, others = CASES // 10 * 3, sum(not text.endswith("Anything else?") for text in judged)
    yield Row(
        "A rerun in which 10% of responses changed",
        "only those are judged",
        (
            f"{len(judged) - others} calls on the {CASES // 10} changed responses, by three judges, "
            f"and {others} on others"
        ),
        finished and (len(judged), others) == (needed, 0),
    )


def lean() -> Iterator[Row]:
    if not (file := reference_file("mtrag")):
        return
    rows = read_lines(file)
    trials = [_lean_trial(rows, seed) for seed in range(SAMPLES)]
    # A sample that seats nobody costs nothing, which would flatter the average.
    shares, in_all, alike = zip(*(trial for trial in trials if trial[0]), strict=True)
    yield Row(
        f"`--lean` on MTRAG's recorded votes, with {LABELS} labels",
        "the same labels outside the sample, for half the calls of asking all three judges",
        f"The same labels in {sum(alike)} of the {len(alike)} samples that seat a jury. "
        f"{mean(shares):.0%} of the calls on average "
        f"({min(shares):.0%} to {max(shares):.0%}), or {mean(in_all):.0%} with the judges' tests",
        all(alike) and mean(shares) <= 0.5,
    )


def _lean_trial(rows: list[dict], seed: int) -> tuple[float, float, bool]:
    """Lean's share of the calls outside the sample, its share of all, and whether the labels are the same."""
    judges, by_input = list(rows[0]["judges"]), defaultdict(list)
    for row in sorted(rows, key=lambda row: -len(row["response"])):
        by_input[row["input"]].append(row)

    def row_of(call) -> dict:
        """A probe adds words to a response, and gets the vote that the response itself got."""
        shown = call.section("response")
        asked = [row for row in by_input[call.section("input")] if row["response"].strip() in shown]
        return next((row for row in asked if all(text in call.prompt for text in row["context"])), asked[0])

    rng = random.Random(seed)
    sample = rng.sample([row for row in rows if majority(row["human"].values())], LABELS)
    with _team() as team:
        team.stand_in.models |= dict.fromkeys(judges, lambda call: vote(row_of(call)["judges"][call.model]))
        team.write("cases.jsonl", [row | {"human": {}, "judges": {}} for row in rows])
        team.write("labelled.jsonl", [row | {"judges": {}} for row in sample])
        team.suite |= {"models": {name: team.model(name) for name in judges}}
        team.suite |= {"targets": {"current": {"recorded": "cases.jsonl"}}}
        team.rubric.update(name="faithfulness", judges=judges)
        sparing, calls = team.run("--lean"), list(team.stand_in.calls)
        alike = sparing.labels == team.run("--fresh").labels
    outside = sum(row_of(call) not in sample for call in calls)
    return outside / (3 * (len(rows) - LABELS)), len(calls) / (3 * len(rows)), alike
