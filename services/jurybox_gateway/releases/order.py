"""What a release is asked to weigh, checked and settled."""

from jurybox.errors import InputError, suggestion
from jurybox.suite.policy import CHANGES, pinned_policy
from jurybox.suite.settled import chosen_target
from jurybox_proto.release_pb2 import ReleaseOrder
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.store.content import message_digest

MAX_NOTE_LENGTH = 5000
MAX_COMMIT_LENGTH = 200


def compared_targets(suite: Suite, candidate: str, order: ReleaseOrder) -> tuple[str, str]:
    """The baseline, which is empty where it is an earlier run, and the candidate."""
    baseline = "" if order.baseline_run else order.baseline or suite.release.baseline
    candidate = candidate or suite.release.candidate
    if order.baseline_run and not candidate and len(suite.targets) == 1:
        (candidate,) = suite.targets
    if not (candidate and (baseline or order.baseline_run)):
        raise InputError(
            f"The release has no {'baseline' if candidate else 'candidate'}. "
            "Name two targets in the suite, as in `release: {baseline: current, candidate: next}`."
        )
    return baseline and chosen_target(suite, baseline), chosen_target(suite, candidate)


def settle_release(spec: RunSpec, asked: RunSpec) -> None:
    order, suite = asked.release, spec.suite
    if asked.audit or asked.calibrate_only:
        raise InputError("A release asks two versions, so it cannot also be an audit or a test of judges.")
    for change in set(order.changes) - set(CHANGES):
        raise InputError(f"{change[:60]!r} is not a kind of change. {suggestion(change, CHANGES)}")
    if len(order.note) > MAX_NOTE_LENGTH or len(order.commit) > MAX_COMMIT_LENGTH:
        raise InputError(
            f"A note has at most {MAX_NOTE_LENGTH:,} characters, and a commit {MAX_COMMIT_LENGTH}."
        )
    spec.release.CopyFrom(order)
    spec.release.baseline, spec.target = compared_targets(suite, asked.target, order)
    spec.release.changes[:] = [change for change in CHANGES if change in order.changes]
    candidate = suite.targets[spec.target]
    spec.release.commit = candidate.commit = order.commit or candidate.commit
    spec.release.policy = message_digest(pinned_policy(suite))
