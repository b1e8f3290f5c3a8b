"""A line of the table of targets."""

from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    target: str
    result: str
    met: bool

    def __str__(self) -> str:
        return f"| {self.measure} | {self.target} | {self.result} | {'yes' if self.met else '**no**'} |"


HEADER = "| measure | target | result | met |\n|---|---|---|---|"
