"""What a judge is shown: one rubric, then one exchange. Never a label, a vote or the target's name."""

from jurybox_runtime.judge_prompt.instructions import instructions_for, standalone_prompt

__all__ = ["instructions_for", "standalone_prompt"]
