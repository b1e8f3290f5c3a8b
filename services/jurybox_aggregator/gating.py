"""The gate's step in a run: who is to be probed, and then who may be paid to score the rest."""

from collections import defaultdict
from collections.abc import Iterator

from jurybox_aggregator import epochs
from jurybox_aggregator.trials import Trial, Trials
from jurybox_core.gate import Objection
from jurybox_proto.bus_pb2 import Ending, Outcome, Probe, Task
from jurybox_proto.item_pb2 import FAILURE_CAUSE_UNAVAILABLE
from jurybox_proto.run_pb2 import RUN_STATE_PAUSED
from jurybox_runtime.store.database import Database
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey


def seat_judges(database: Database, key: RevisionKey, task: Task) -> Outcome:
    plan = task.plan
    with database.reading() as connection:
        spec = read_revision(connection, key).spec
        if spec.audit:  # every recorded vote is already in, so nobody is left to ask
            return Outcome(plan=plan)
        trials = Trials(connection, key, spec.suite, plan)
    served = _served_models(trials, epochs.model_keys(spec.suite))
    watching = plan.retests < epochs.MOST_RETESTS
    changed = [model for model, names in served.items() if epochs.has_changed(plan.epochs[model], names)]
    if changed and watching:
        return Outcome(changed_models=changed)
    if not plan.probes:
        plan.probes.extend(probe for trial in trials.by_group.values() for probe in _probes(trial))
        if plan.probes:
            return Outcome(plan=plan)
    plan.ClearField("probes")
    if reason := next(filter(None, map(_outage, trials.by_group.values())), ""):
        return Outcome(ending=Ending(state=RUN_STATE_PAUSED, reason=reason))
    with database.writing() as connection:
        for model, names in sorted(served.items()):
            plan.epochs[model].served_models[:] = sorted(names) if watching else []
            if len(names) > 1:
                epochs.note_served(connection, key.project, model, plan.epochs[model])
    for (rubric, locale), trial in trials.by_group.items():
        if trial.gate.eligible:
            plan.seatings.add(
                rubric=rubric, locale=locale, eligible=trial.gate.eligible, panel=trial.gate.panel
            )
    return Outcome(plan=plan)


def _probes(trial: Trial) -> Iterator[Probe]:
    """An item stands once for each of its uses, in order."""
    judges = defaultdict(list)
    for judge, due in trial.probes_due.items():
        for mark, use in due:
            judges[mark.slot, use, mark.truth].append(judge)
    for (slot, _, truth), names in sorted(judges.items()):
        yield Probe(slot=slot, rubric=trial.rubric.name, truth=truth, judges=names)


def _outage(trial: Trial) -> str:
    """A reason to pause, if the rubric would be withheld only because calls did not get through."""
    for judge, standing in trial.gate.standings.items():
        lost = any(vote.cause == FAILURE_CAUSE_UNAVAILABLE for vote in trial.probed[judge].values())
        if lost and standing.objection is Objection.PROBES_UNANSWERED and not trial.gate.panel:
            return f"The judge {judge} of {trial.rubric.name} could not be reached for its probes."
    return ""


def _served_models(trials: Trials, model_keys: dict[str, str]) -> dict[str, set[str]]:
    served = defaultdict(set)
    for trial in trials.by_group.values():
        for judge, cast in trial.cast.items():
            for vote in (*cast.values(), *trial.probed[judge].values()):
                if vote.served_model:
                    served[model_keys[judge]].add(vote.served_model)
    return served
