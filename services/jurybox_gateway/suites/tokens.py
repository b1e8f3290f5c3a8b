"""Turning sizes of text into lines of an estimate."""

from dataclasses import dataclass

from jurybox_proto.suite_pb2 import Model
from jurybox_proto.suites_pb2 import Due, EstimateLine
from jurybox_runtime.calls.prices import Usage, cost

# Bytes, not characters, since scripts that take more bytes also take more tokens.
BYTES_PER_TOKEN = 4
ASSUMPTION = f"A token is taken as {BYTES_PER_TOKEN} bytes of text. Hidden reasoning and retries cost more."


def size(text: str) -> int:
    return len(text.encode())


@dataclass
class Calls:
    """Some calls, with the bytes of all their prompts and replies."""

    count: int = 0
    sent: float = 0
    received: float = 0

    def add(self, count: int, sent_in_each: float, received_in_each: float) -> None:
        self.count += count
        self.sent += count * sent_in_each
        self.received += count * received_in_each

    def line(self, role: str, name: str, due: Due.ValueType, model: Model) -> EstimateLine:
        sent, received = round(self.sent / BYTES_PER_TOKEN), round(self.received / BYTES_PER_TOKEN)
        # Priced as one call of average size, since some rates rise with the length of a prompt.
        each = cost(model, Usage(round(sent / self.count), 0, round(received / self.count)))
        return EstimateLine(
            role=role,
            name=name,
            due=due,
            calls=self.count,
            input_tokens=sent,
            output_tokens=received,
            usd=None if each is None else each * self.count,
        )
