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
GENERATOR_KINDS = (
    run_pb2.RUN_KIND_GENERATION,
    run_pb2.RUN_KIND_PLANTING,
    run_pb2.RUN_KIND_AUGMENTATION,
    run_pb2.RUN_KIND_TUNING,
    run_pb2.RUN_KIND_THEMES,
)
_STEPS = {
    "Collect responses": (run_pb2.STAGE_UNSPECIFIED, run_pb2.STAGE_COLLECTING),
    "Draw the sample": (run_pb2.STAGE_SAMPLING, run_pb2.STAGE_SCREENING),
    "Test the judges": (run_pb2.STAGE_CALIBRATING, run_pb2.STAGE_GATING, run_pb2.STAGE_PROBING),
    "Judge": (run_pb2.STAGE_SCORING,),
    "Report": (run_pb2.STAGE_REPORTING,),
}
_GENERATOR_STEPS = {
    "Plan": (run_pb2.STAGE_UNSPECIFIED, run_pb2.STAGE_PLANNING),
    "Write": (run_pb2.STAGE_WRITING,),
    "Check the drafts": (run_pb2.STAGE_SIFTING,),
}
_TUNING_STEPS = {
    "Gather the labels": (run_pb2.STAGE_UNSPECIFIED, run_pb2.STAGE_SAMPLING, run_pb2.STAGE_SCREENING),
    "Rewrite and grade": (run_pb2.STAGE_PLANNING,),
}


def kind_of(run: run_pb2.Run) -> str:
    return _KINDS[run.kind]


def is_of_kind(run: run_pb2.Run, *kinds: str) -> bool:
    return word_for(run_pb2.RunKind, run.kind) in kinds


def is_at_stage(run: run_pb2.Run, stage: str) -> bool:
    return word_for(run_pb2.Stage, run.stage) == stage


def stage_of(run: run_pb2.Run) -> str:
    return STAGES[run.stage]


def steps_of(run: run_pb2.Run) -> dict[str, tuple[int, ...]]:
    if run.kind == run_pb2.RUN_KIND_TUNING:
        return dict(_TUNING_STEPS)
    return dict(_GENERATOR_STEPS if run.kind in GENERATOR_KINDS else _STEPS)


def state_of(state: run_pb2.RunState.ValueType) -> str:
    """As a report spells it, such as "waiting_for_labels"."""
    return word_for(run_pb2.RunState, state)


def doing(run: run_pb2.Run) -> str:
    return stage_of(run) + (f": {run.done:,} of {run.total:,}" if run.total > 1 else "")
