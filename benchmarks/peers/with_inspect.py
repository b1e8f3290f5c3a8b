"""The benchmark's work done with Inspect AI, tuned for the least CPU.

Usage, from FOLDER and in the peers' own environment: python with_inspect.py FOLDER
"""

import os

# Inspect sends telemetry or remote logs only where a variable or a .env file tells it to. It downloads a
# tokenizer only to count tokens, which nothing here asks of it.
os.environ.clear()
os.environ.update(HOME=os.path.realpath("."), PYTHON_DOTENV_DISABLED="1", INSPECT_TRACE_LEVEL="warning")

import sys
from pathlib import Path

import inspect_ai
import uvloop
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, get_model
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import generate
from openai import DefaultAioHttpClient
from workload import RETRIES, TARGET, collect_garbage_less_often, print_outcome, read_workload

# Inspect's own template takes one criterion for each sample, and has no place for a context.
TEMPLATE = """
You are assessing a submitted answer on a given task based on a criterion.

Task: {question}

Context: {context}

Submission: {answer}

Criterion: CRITERIA

{instructions}
"""


def main(folder: Path) -> None:
    collect_garbage_less_often()
    workload = read_workload(folder)
    # A sample makes one call at a time, so the number of samples at work is the only limit needed.
    config = GenerateConfig(max_connections=workload.calls_in_flight)
    models = {
        name: get_model(
            f"openai-api/benchmark/{entry['model']}",
            base_url=entry["base_url"],
            api_key="unused",
            config=config,
            http_client=DefaultAioHttpClient(),
            # The OpenAI client's retries heed Retry-After. Inspect's own wait ever longer, up to 30 minutes.
            max_retries=RETRIES,
        )
        for name, entry in workload.models.items()
    }
    task = inspect_ai.Task(
        name="benchmark",
        dataset=[
            Sample(id=case["id"], input=case["input"], metadata={"context": "\n".join(case["context"])})
            for case in workload.cases
        ],
        solver=generate(),
        scorer=[
            model_graded_qa(template=TEMPLATE.replace("CRITERIA", seat.criteria), model=models[seat.judge])
            for seat in workload.seats
        ],
    )
    uvloop.install()
    [log] = inspect_ai.eval(
        task,
        model=models[TARGET],
        max_samples=workload.calls_in_flight,
        log_dir=str(folder / "inspect-logs"),
        display="none",
        score_display=False,
        log_realtime=False,
        log_model_api=False,
        # The log is written out once, at the end.
        log_buffer=len(workload.cases),
        ctl_server=False,
    )
    # Counted from the totals, since a look at the samples would read the whole log back.
    scores = log.results.scores
    verdicts = sum(score.scored_samples for score in scores)
    passing = round(sum(score.scored_samples * score.metrics["accuracy"].value for score in scores))
    print_outcome(log.results.completed_samples, verdicts, verdicts - passing)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
