"""What a judge must answer for each peer to read a verdict.

The text goes in the message's `content`. The reply must also hold `usage`, but needs no logprobs.
DeepEval sends each message's content as a list of parts, `[{"type": "text", "text": ...}]`, even to the
target, so the server must take the text out of it before looking at it. Neither peer streams.
"""

import json

DEEPEVAL_OPENING = "Given the evaluation steps, return a JSON"
INSPECT_OPENING = "\nYou are assessing a submitted answer"


def peer_reply(prompt: str, failing: bool, reason: str) -> str | None:
    """The verdict in the form that `prompt` asks for, or None if it is not a peer's judge prompt."""
    if prompt.startswith(DEEPEVAL_OPENING):
        return json.dumps({"reason": reason, "score": 0 if failing else 1})
    if prompt.startswith(INSPECT_OPENING):
        return f"{reason}\n\nGRADE: {'I' if failing else 'C'}"
    return None
