"""The gate's step in a run: who may be paid to score the rest."""

from collections import defaultdict

from jurybox_aggregator import epochs
from jurybox_aggregator.trials import Trials
from jurybox_proto.bus_pb2 import Outcome, Task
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


def _served_models(trials: Trials, model_keys: dict[str, str]) -> dict[str, set[str]]:
    served = defaultdict(set)
    for trial in trials.by_group.values():
        for judge, cast in trial.cast.items():
            for vote in cast.values():
                if vote.served_model:
                    served[model_keys[judge]].add(vote.served_model)
    return served
