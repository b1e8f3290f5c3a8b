"""Where a run keeps each vote."""

from jurybox_judge_runner.queries import add_previews, add_probes, add_votes
from jurybox_proto.item_pb2 import Vote
from jurybox_runtime.judges.ballots import Ballot
from jurybox_runtime.store.journal import Entry
from jurybox_runtime.store.statements import RevisionKey

# In place of a revision, for votes that are asked ahead of the next one.
PREVIEW = 0


def vote_entries(key: RevisionKey, ballot: Ballot, vote: Vote) -> list[Entry]:
    cast: dict[str, object] = {
        "project": key.project,
        "run": key.run,
        "rubric": ballot.judge.rubric,
        "judge": ballot.judge.name,
        "label": vote.label or None,
    }
    if key.revision == PREVIEW:
        return [(add_previews, {**cast, "item": ballot.subject.record.item})]
    cast |= {
        "revision": key.revision,
        "slot": ballot.subject.slot,
        "epoch": ballot.epoch,
        "cause": vote.failure.cause or None,
        "served_model": vote.served_model,
        "body": vote.SerializeToString(),
    }
    if probe := ballot.subject.probe:
        return [(add_probes, {**cast, "kind": str(probe.kind), "use": probe.use})]
    ab, ba = (each.label for each in vote.orders) if vote.label and vote.orders else (None, None)
    cast |= {
        "version": ballot.judge.version,
        "adaptations": "\n".join(vote.adaptations),
        "ab": ab,
        "ba": ba,
    }
    return [(add_votes, cast)]
