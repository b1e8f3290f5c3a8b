"""Background from the web, for a thin description. It reaches only the generator's prompts."""

from dataclasses import asdict
from functools import partial

from yarl import URL

from jurybox.suite.case_plan import DEFAULT_LOCALE
from jurybox.suite.generator_mistakes import search_url
from jurybox_generator.web_search import search_web
from jurybox_proto.generation_pb2 import WebSource
from jurybox_proto.suite_pb2 import Suite
from jurybox_runtime.calls.callers import Callers
from jurybox_runtime.calls.failures import CallError
from jurybox_runtime.calls.turn import Turn
from jurybox_runtime.work.job import Job

MOST_SOURCES = 15


async def web_sources(job: Job, callers: Callers, suite: Suite) -> list[WebSource]:
    search, application = suite.generator.search, suite.application
    endpoint = callers.search_api(job.key.project, URL(search_url(search)), search.api_key_env)
    queries = list(search.queries) or [text for text in (application.purpose, application.users) if text]
    locale = next(iter(application.locales), DEFAULT_LOCALE)
    sources: dict[str, WebSource] = {}
    for query in queries:
        async with Turn(endpoint, job) as turn:
            try:
                found = await turn.persist(
                    partial(
                        search_web,
                        search,
                        query,
                        locale,
                        callers.http,
                        callers.access.for_project(job.key.project),
                    )
                )
            except CallError as error:
                job.pause(f"The web search failed: {error} Put it right, or remove generator.search.")
        for source in found[: max(1, MOST_SOURCES // len(queries))]:
            sources.setdefault(source.url, WebSource(query=query, **asdict(source)))
    return list(sources.values())
