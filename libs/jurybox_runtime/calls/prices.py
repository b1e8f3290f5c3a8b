"""What a call costs. An unknown price is None, never 0."""

from dataclasses import dataclass
from functools import cache

from jurybox_proto.suite_pb2 import Model

MILLION = 1_000_000
# No provider's rates step up below this many prompt tokens.
FLAT_RATE_TOKENS = 30_000


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    # The part of the input that was put in the provider's cache, for which some charge more.
    cache_write_tokens: int = 0


def has_price(model: Model) -> bool:
    return model.HasField("price") or _list_rates(model.base_url, model.model) is not None


def cost(model: Model, usage: Usage) -> float | None:
    if model.HasField("price"):
        return (usage.input_tokens * model.price.input + usage.output_tokens * model.price.output) / MILLION
    rates = _list_rates(model.base_url, model.model)
    if rates is None:
        return None
    if usage.input_tokens > FLAT_RATE_TOKENS:
        return _list_price(model.base_url, model.model, usage)
    fresh, cached, output, written = rates
    return (
        (usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens) * fresh
        + usage.cached_tokens * cached
        + usage.output_tokens * output
        + usage.cache_write_tokens * written
    )


@cache
def _list_rates(base_url: str, name: str) -> tuple[float, ...] | None:
    """The price of one token of each kind. A look-up for every call would cost a third of its CPU."""
    try:
        kinds = Usage(1000, 0, 0), Usage(1000, 1000, 0), Usage(0, 0, 1000), Usage(1000, 0, 0, 1000)
        return tuple(_list_price(base_url, name, usage) / 1000 for usage in kinds)
    except LookupError:
        return None


def _list_price(base_url: str, name: str, usage: Usage) -> float:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        output_tokens=usage.output_tokens,
    )
    # Gemini lists its models with this prefix, and takes them with or without it.
    price = genai_prices.calc_price(tokens, name.removeprefix("models/"), provider_api_url=base_url)
    return float(price.total_price)
