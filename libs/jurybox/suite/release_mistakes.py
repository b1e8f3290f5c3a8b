"""What is wrong with a suite's `release`."""

from jurybox.errors import suggestion
from jurybox.suite.endpoint_mistakes import Mistakes
from jurybox_proto.suite_pb2 import Suite


def release_mistakes(suite: Suite) -> Mistakes:
    for key in ("baseline", "candidate"):
        if (name := getattr(suite.release, key)) and name not in suite.targets:
            yield f"release.{key}", f"{name!r} is not under targets. {suggestion(name, suite.targets)}"
