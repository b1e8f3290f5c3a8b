"""Drills that end Jurybox's own processes."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import Popen, TimeoutExpired

from drills.checks import require, wait_for
from drills.deployments import Hosted
from drills.scene import SIDE, SIDE_CASES
from drills.stand_in import JUDGES, TARGET, WRITER
from drills.suites import concurrency_for
from drills.trial import Trial


def kill_collector(trial: Trial[Hosted]) -> None:
    _kill_a_caller(trial, TARGET)


def kill_judge_runner(trial: Trial[Hosted]) -> None:
    _kill_a_caller(trial, *JUDGES)


def kill_gateway(trial: Trial[Hosted]) -> None:
    _kill_with_a_label_in_hand(trial, "gateway")


def kill_annotation(trial: Trial[Hosted]) -> None:
    _kill_with_a_label_in_hand(trial, "annotation")


def kill_aggregator(trial: Trial[Hosted]) -> None:
    """Once while it steers the run, and again while it writes the report."""
    hosted, moment = trial.deployment, trial.moment(TARGET, *JUDGES)
    with trial.running():
        with moment:
            (aggregator := hosted.process_of("aggregator")).kill()
        with _locked(hosted, "results") as wait_for_a_write:
            hosted.replace(aggregator)
            wait_for_a_write()
            (aggregator := hosted.process_of("aggregator")).kill()
        hosted.replace(aggregator)


def kill_generator(trial: Trial[Hosted]) -> None:
    """While it writes cases for another suite, which must come out as they do undisturbed."""
    hosted, stand_in, count = trial.deployment, trial.scene.stand_in, str(max(200, trial.scene.cases // 10))
    order = "generate", trial.scene.side, "--count", count, "--out"
    hosted.add_project(other := f"{trial.name}-undisturbed")
    trial.start(*order, trial.folder / "undisturbed", project=other).expect()
    undisturbed = stand_in.calls.pop(SIDE)
    running, writing = trial.moment(TARGET), trial.moment_among(SIDE, [WRITER], undisturbed)
    trial.allowed = concurrency_for(SIDE_CASES)
    with trial.running():
        generating = trial.start(*order, trial.folder / "generated")
        with running, writing:
            (generator := hosted.caller(writing.caller)).kill()
        hosted.replace(generator)
    generating.expect()
    trial.count_repeats(stand_in.calls[SIDE], undisturbed)
    same = _inputs(trial.folder / "generated") == _inputs(trial.folder / "undisturbed")
    require(same, "The generated cases differ.")


def rolling_restart(trial: Trial[Hosted]) -> None:
    """SIGTERM to each process in turn. The collector and a judge-runner each have a call held up."""
    hosted, collecting, judging = trial.deployment, trial.moment(TARGET), trial.moment(*JUDGES)
    statuses = []
    with trial.running():
        with collecting:
            _begin_drain(hosted, collector := hosted.caller(collecting.caller))
        statuses.append(hosted.replace(collector))
        with judging:
            judge_runner = hosted.caller(judging.caller)
            others = {each: name for each, name in hosted.services.items() if name != "collector"}
            del others[judge_runner]
            for process in sorted(others, key=lambda each: others[each] != "judge-runner"):
                process.terminate()
                statuses.append(hosted.replace(process))
            _begin_drain(hosted, judge_runner)
        statuses.append(hosted.replace(judge_runner))
    require(not any(statuses), f"The processes exited with {statuses}.")


def _begin_drain(hosted: Hosted, process: "Popen[bytes]") -> None:
    process.terminate()
    with suppress(TimeoutExpired):
        process.wait(1)
    require(process.poll() is None, f"The {hosted.services[process]} left without its reply.")


def _kill_a_caller(trial: Trial[Hosted], *models: str) -> None:
    hosted, moment = trial.deployment, trial.moment(*models)
    trial.allowed = trial.scene.concurrency * len(models)
    with trial.running():
        with moment:
            (caller := hosted.caller(moment.caller)).kill()
        hosted.replace(caller)


def _kill_with_a_label_in_hand(trial: Trial[Hosted], service: str) -> None:
    hosted, moment = trial.deployment, trial.moment(*JUDGES)
    with trial.running():
        with moment, _locked(hosted, "labels") as wait_for_a_write:
            wait_for_a_write()
            (process := hosted.process_of(service)).kill()
        hosted.replace(process)


@contextmanager
def _locked(hosted: Hosted, table: str) -> Iterator[Callable[[], object]]:
    """Holds up whoever writes to the table, so that work of a few milliseconds can be caught in hand."""
    with hosted.connect() as connection:
        connection.execute(f"LOCK TABLE {table} IN SHARE MODE")
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
        yield lambda: wait_for(f"a write to {table}", lambda: connection.execute(waiting, [table]).fetchone())


def _inputs(out: Path) -> list[str]:
    return [json.loads(line)["input"] for line in (out / "cases.jsonl").read_text().splitlines()]
