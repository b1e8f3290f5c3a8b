"""What a run is, and what it is doing, in words."""

from jurybox.phrases import word_for
from jurybox_proto import run_pb2

STAGES = {
    run_pb2.STAGE_UNSPECIFIED: "Waiting to start",
    run_pb2.STAGE_COLLECTING: "Collecting responses",
    run_pb2.STAGE_SAMPLING: "Drawing the sample",
    run_pb2.STAGE_SCREENING: "Checking the labelled items",
    run_pb2.STAGE_CALIBRATING: "Testing the judges",
    run_pb2.STAGE_PROBING: "Trying to fool the judges",
    run_pb2.STAGE_GATING: "Seating the jury",
    run_pb2.STAGE_SCORING: "Judging",
    run_pb2.STAGE_REPORTING: "Writing the report",
    run_pb2.STAGE_PLANNING: "Planning",
    run_pb2.STAGE_WRITING: "Writing",
    run_pb2.STAGE_SIFTING: "Checking the drafts",
}
_KINDS = {
    run_pb2.RUN_KIND_EVALUATION: "Evaluation",
    run_pb2.RUN_KIND_AUDIT: "Audit",
    run_pb2.RUN_KIND_CALIBRATION: "Test of the judges",
    run_pb2.RUN_KIND_GENERATION: "Writing cases",
    run_pb2.RUN_KIND_PLANTING: "Planting failures",
    run_pb2.RUN_KIND_AUGMENTATION: "Writing a judge prompt",
    run_pb2.RUN_KIND_TUNING: "Tuning a judge",
    run_pb2.RUN_KIND_THEMES: "Finding themes",
    run_pb2.RUN_KIND_RELEASE: "Release",
}


def kind_of(run: run_pb2.Run) -> str:
    return _KINDS[run.kind]


def state_of(state: run_pb2.RunState.ValueType) -> str:
    """As a report spells it, such as "waiting_for_labels"."""
    return word_for(run_pb2.RunState, state)


def doing(run: run_pb2.Run) -> str:
    return STAGES[run.stage] + (f": {run.done:,} of {run.total:,}" if run.total > 1 else "")
