"""The plan that an order for cases follows."""

from collections.abc import Sequence
from dataclasses import asdict

from jurybox.errors import InputError
from jurybox_core.planning import DEFAULT_MIX, MIX_WITHOUT_KNOWLEDGE, plan
from jurybox_proto.generation_pb2 import PlannedCase
from jurybox_proto.suite_pb2 import Suite

DEFAULT_LOCALE = "en"
MAX_COUNT = 100_000


def check_order(suite: Suite, count: int, *, has_knowledge: bool) -> None:
    if not 0 <= count <= MAX_COUNT:
        raise InputError(f"--count must be between 1 and {MAX_COUNT:,}.")
    mix = suite.generator.mix
    if not has_knowledge and (mix.typical_in_kb or mix.edge_in_kb):
        raise InputError(
            "generator.mix asks for cases in the knowledge base, "
            "and application.knowledge names no documents."
        )


def case_plan(suite: Suite, count: int, personas: Sequence[str], *, has_knowledge: bool) -> list[PlannedCase]:
    mix = DEFAULT_MIX if has_knowledge else MIX_WITHOUT_KNOWLEDGE
    if suite.generator.HasField("mix"):
        mix = {kind: getattr(suite.generator.mix, "_".join(kind)) for kind in DEFAULT_MIX}
    locales = list(dict.fromkeys(suite.application.locales)) or [DEFAULT_LOCALE]
    return [PlannedCase(**asdict(slot)) for slot in plan(count, locales, personas, mix)] if count else []
