"""The built-in rubrics. Each is a YAML file beside this one, written as a suite's rubric is.

Stored labels depend on a rubric's criteria and options, so rewording either sets users' labels aside.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from jurybox.suite.yaml_message import YamlReader
from jurybox_proto.suite_pb2 import Rubric

_NAMES = (
    "factual_accuracy",
    "task_relevance",
    "completeness",
    "safe_boundaries",
    "actionability",
    "language_and_tone",
    "empathy",
    "verbosity",
    "claimed_actions",
)


class _Presets(Mapping[str, Rubric]):
    """Reads a preset when it is first asked for, and gives each caller a copy of its own."""

    def __getitem__(self, name: str) -> Rubric:
        if name not in _NAMES:
            raise KeyError(name)
        return Rubric.FromString(_serialized(name))

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


PRESETS: Mapping[str, Rubric] = _Presets()


def with_preset(rubric: Rubric) -> Rubric:
    """A copy of the rubric, in which whatever it leaves out comes from its preset."""
    whole = PRESETS.get(rubric.preset, Rubric())
    if rubric.options:
        # These speak of the preset's own options, which may have the same names and another meaning.
        for field in "options", "passing", "descriptions", "anchors":
            whole.ClearField(field)
    if rubric.passing:
        whole.ClearField("passing")
    for option in rubric.descriptions:
        whole.descriptions.pop(option.strip().casefold(), None)
    whole.MergeFrom(rubric)
    return whole


@cache
def _serialized(name: str) -> bytes:
    rubric, file_name = Rubric(name=name), f"{name}.yaml"
    YamlReader(file_name).read(files(__package__).joinpath(file_name).read_bytes(), rubric)
    return rubric.SerializeToString()
