"""The benchmark's work done with DeepEval, tuned for the least CPU.

Usage, from FOLDER and in the peers' own environment: python with_deepeval.py FOLDER
"""

import os

# DeepEval reads its settings on import. With no key, proxy or saved login, it calls only the models.
os.environ.clear()
os.environ.update(
    HOME=os.path.realpath("."),
    DEEPEVAL_TELEMETRY_OPT_OUT="1",
    DEEPEVAL_UPDATE_WARNING_OPT_IN="0",
    DEEPEVAL_DISABLE_DOTENV="1",
    DEEPEVAL_DISABLE_LEGACY_KEYFILE="1",
    # One deadline covers the whole run, so a long run would lose its last cases.
    DEEPEVAL_DISABLE_TIMEOUTS="1",
    # The OpenAI client's retries heed Retry-After, and DeepEval's own do not.
    DEEPEVAL_SDK_RETRY_PROVIDERS="openai",
)

import asyncio
import sys
from pathlib import Path

import uvloop
from deepeval import evaluate
from deepeval.evaluate import AsyncConfig, CacheConfig, DisplayConfig
from deepeval.metrics import GEval
from deepeval.models import OpenAIModel
from deepeval.test_case import LLMTestCase, SingleTurnParams
from openai import DefaultAioHttpClient
from workload import RETRIES, TARGET, Workload, collect_garbage_less_often, print_outcome, read_workload

SHOWN_TO_JUDGES = [SingleTurnParams.INPUT, SingleTurnParams.CONTEXT, SingleTurnParams.ACTUAL_OUTPUT]


async def collect(workload: Workload, target: OpenAIModel) -> list[LLMTestCase]:
    """DeepEval leaves it to its user to call the target, before the evaluation starts."""
    slots = asyncio.Semaphore(workload.calls_in_flight)

    async def answered(case: dict) -> LLMTestCase:
        async with slots:
            response, _cost = await target.a_generate(case["input"])
        return LLMTestCase(
            name=case["id"], input=case["input"], context=case["context"], actual_output=response
        )

    return await asyncio.gather(*map(answered, workload.cases))


def main(folder: Path) -> None:
    collect_garbage_less_often()
    workload = read_workload(folder)
    # The shared client belongs to one loop, and `evaluate` takes the current one.
    loop = uvloop.new_event_loop()
    asyncio.set_event_loop(loop)
    client = DefaultAioHttpClient()
    models = {
        name: OpenAIModel(
            model=entry["model"],
            base_url=entry["base_url"],
            api_key="unused",
            async_http_client=client,
            max_retries=RETRIES,
        )
        for name, entry in workload.models.items()
    }
    # Fixed steps save the call that would write them, and strict mode asks for a pass or a fail.
    metrics = [
        GEval(
            name=seat.name,
            evaluation_steps=[seat.criteria],
            evaluation_params=SHOWN_TO_JUDGES,
            model=models[seat.judge],
            strict_mode=True,
        )
        for seat in workload.seats
    ]
    results = evaluate(
        loop.run_until_complete(collect(workload, models[TARGET])),
        metrics,
        # The limit counts cases, and a case's metrics all run at once.
        async_config=AsyncConfig(max_concurrent=max(1, round(workload.calls_in_flight / len(metrics)))),
        display_config=DisplayConfig(
            show_indicator=False,
            print_results=False,
            inspect_after_run=False,
            results_folder=str(folder / "deepeval-results"),
        ),
        # The cache is written out whole after every case. Without it, results are saved once, at the end.
        cache_config=CacheConfig(write_cache=False),
    ).test_results
    loop.run_until_complete(client.aclose())
    passes = [metric.success for result in results for metric in result.metrics_data if metric.error is None]
    print_outcome(len(results), len(passes), passes.count(False))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
