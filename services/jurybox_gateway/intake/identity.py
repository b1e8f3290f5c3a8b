"""What must be unchanged for a submission to resume an earlier run."""

from google.protobuf.message import Message

from jurybox_core.digest import digest
from jurybox_proto import run_pb2
from jurybox_proto.generation_pb2 import Order
from jurybox_proto.run_pb2 import RunKind, RunSpec
from jurybox_proto.suite_pb2 import HttpTarget, Model, Target
from jurybox_runtime.store.content import message_digest

# These change how a target is called, and not what it answers.
_PACE_SETTINGS = ("concurrency", "requests_per_minute", "timeout_seconds")
_ORDER_KINDS = {
    "cases": run_pb2.RUN_KIND_GENERATION,
    "planting": run_pb2.RUN_KIND_PLANTING,
    "augment": run_pb2.RUN_KIND_AUGMENTATION,
    "tuning": run_pb2.RUN_KIND_TUNING,
    "themes": run_pb2.RUN_KIND_THEMES,
}


def kind_of(spec: RunSpec) -> RunKind.ValueType:
    if order := spec.order.WhichOneof("kind"):
        return _ORDER_KINDS[order]
    if spec.HasField("release"):
        return run_pb2.RUN_KIND_RELEASE
    if spec.audit or spec.calibrate_only:
        return run_pb2.RUN_KIND_AUDIT if spec.audit else run_pb2.RUN_KIND_CALIBRATION
    return run_pb2.RUN_KIND_EVALUATION


def identity(spec: RunSpec, cases_digest: str) -> str:
    suite = spec.suite
    if not spec.HasField("order"):
        return digest(suite.name, spec.target, _target_digest(spec), cases_digest)
    # Another model may finish what one began, since each draft stands alone.
    about: list[Message] = (
        [suite.application, suite.generator.mix, *suite.personas]
        if spec.order.HasField("cases")
        else [*suite.rubrics]
    )
    order = Order()
    order.CopyFrom(spec.order)
    if order.HasField("cases"):
        order.cases.ClearField("approve")  # it matters only once all is written
    elif order.HasField("tuning"):
        order.tuning.rounds = order.tuning.max_calls = 0  # so that they can be raised
        judge = suite.judges[order.tuning.judge]
        about += judge, Model(model=suite.models[judge.model].model)
    return digest(suite.name, spec.knowledge, cases_digest, message_digest(order, *about))


def _target_digest(spec: RunSpec) -> str:
    target, model = Target(), Model()
    target.CopyFrom(spec.suite.targets.get(spec.target, Target()))
    model.CopyFrom(spec.suite.models.get(target.model, Model()))
    entries: list[Model | HttpTarget] = [model, target.http] if target.HasField("http") else [model]
    for entry in entries:
        for name in _PACE_SETTINGS:
            entry.ClearField(name)  # type: ignore[arg-type]
    model.ClearField("price")
    model.ClearField("api_key_env")
    if target.start:
        target.ClearField("port")
    return message_digest(target, model)
