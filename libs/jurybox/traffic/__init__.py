"""Production traffic as recorded responses: OpenAI-style chat logs and OpenTelemetry GenAI traces."""

from jurybox.traffic.reading import read_traffic
from jurybox.traffic.tally import Tally
from jurybox.traffic.using import ONLY_TRAFFIC, add_to_golden_set, as_case, is_traffic, traffic_target

__all__ = [
    "ONLY_TRAFFIC",
    "Tally",
    "add_to_golden_set",
    "as_case",
    "is_traffic",
    "read_traffic",
    "traffic_target",
]
