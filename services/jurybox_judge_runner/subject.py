"""A response to be judged: a case of the run, or a labelled item from elsewhere."""

from dataclasses import dataclass
from functools import cached_property

from jurybox_judge_runner.prompt import Material, material_of
from jurybox_proto.record_pb2 import Record
from jurybox_proto.stored_pb2 import Case


@dataclass
class Subject:
    slot: int
    record: Record
    case: Case

    @cached_property
    def material(self) -> Material:
        return material_of(self.record)
