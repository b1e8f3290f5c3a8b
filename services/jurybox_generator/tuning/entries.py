"""What a tuning leaves for later ones, and for the suite's entry."""

import re
from itertools import count

from jurybox_core.scale import Scale
from jurybox_core.tuned import tuned_key
from jurybox_generator.tuning.examples import Split
from jurybox_proto.suite_pb2 import Judge, Suite
from jurybox_proto.tuning_pb2 import Tuning


def pin(tuning: Tuning, scale: Scale, split: Split, judge: Judge) -> None:
    """Labels can change before a resume, and what was learnt from until then stays learnt."""
    for part, examples in (tuning.learning, split.learning), (tuning.held_out, split.held_out):
        part.labels = len(examples)
        part.failing = sum(scale.fails(each.truth or each.label) for each in examples)
        part.conversations[:] = sorted({*part.conversations, *(each.conversation for each in examples)})
    keys = (tuned_key(each.item) for each in split.learning)
    tuning.learnt[:] = sorted({*tuning.learnt, *judge.tuned_on, *keys})


def free_name(suite: Suite, judge: str) -> str:
    stem = re.sub(r"-tuned(-\d+)?$", "", judge) + "-tuned"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in suite.judges and name not in suite.models)
