"""Mistakes in a suite's personas and generator, and the generator's defaults."""

from collections import Counter

from jurybox.errors import InputError, suggestion
from jurybox.suite.endpoint_mistakes import Mistakes, key_name_mistakes, url_mistakes
from jurybox_proto.suite_pb2 import Search, Suite

DEFAULT_PERSONAS = 5
DEFAULT_CASES_PER_CALL = 5
MAX_PERSONAS = 200
MAX_CASES_PER_CALL = 25
MAX_QUERIES = 10
_SEARCH_URLS = {"searxng": "", "brave": "https://api.search.brave.com"}


def search_url(search: Search) -> str:
    return search.base_url or _SEARCH_URLS[search.provider]


def generator_model(suite: Suite) -> str:
    """The entry that was named, or else the first judge's, or else the only one that is no target."""
    judges = [name for rubric in suite.rubrics for name in rubric.judges]
    of_judges = [suite.judges[name].model if name in suite.judges else name for name in judges]
    others = sorted(suite.models.keys() - {target.model for target in suite.targets.values()}) or list(
        suite.models
    )
    name = next(filter(None, [suite.generator.model, *of_judges, *others * (len(others) == 1)]), "")
    if not name:
        raise InputError(
            f"No model is chosen to write with. Name one of `models` in `generator: {{model: NAME}}`. "
            f"{suggestion('', others)}"
        )
    return name


def generator_mistakes(suite: Suite) -> Mistakes:
    generator = suite.generator
    for index, persona in enumerate(suite.personas):
        if not (persona.name.strip() and persona.name.isprintable()):
            yield f"personas[{index}].name", "must be one line of text."
    for name, count in Counter(persona.name for persona in suite.personas).items():
        if count > 1:
            yield "personas", f"lists {name!r} more than once."
    if generator.model and generator.model not in suite.models:
        yield (
            "generator.model",
            f"{generator.model!r} is not under models. {suggestion(generator.model, suite.models)}",
        )
    for key, most in ("personas", MAX_PERSONAS), ("cases_per_call", MAX_CASES_PER_CALL):
        if generator.HasField(key) and not 1 <= getattr(generator, key) <= most:  # type: ignore[arg-type]
            yield f"generator.{key}", f"must be between 1 and {most}."
    shares = [share for _, share in generator.mix.ListFields()]
    if generator.HasField("mix") and not (shares and all(0 < share < 2**31 for share in shares)):
        yield "generator.mix", "needs shares that are not negative, and at least one above 0."
    if generator.HasField("search"):
        yield from (
            (f"generator.search.{key}", problem) for key, problem in _search_mistakes(generator.search)
        )


def _search_mistakes(search: Search) -> Mistakes:
    if search.provider not in _SEARCH_URLS:
        yield (
            "provider",
            f"{search.provider!r} is not a search API. {suggestion(search.provider, _SEARCH_URLS)}",
        )
        return
    yield from url_mistakes("base_url", search_url(search), "https://search.example.com")
    yield from key_name_mistakes(search.api_key_env)
    if search.provider == "brave" and not search.api_key_env:
        yield "api_key_env", "is missing. Name the variable that holds the Brave Search key."
    if len(search.queries) > MAX_QUERIES:
        yield "queries", f"lists more than {MAX_QUERIES}."
