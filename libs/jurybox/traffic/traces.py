"""One trace's spans as the exchanges that its user saw, with the tools that ran for them."""

from bisect import bisect_left
from collections.abc import Iterator

from jurybox.errors import InputError
from jurybox.records.conversations import ASSISTANT, USER
from jurybox.records.values import any_as_text, as_name
from jurybox.traffic.folding import fit_to_keep
from jurybox.traffic.messages import Call, Exchange, as_error, first
from jurybox.traffic.otlp import Event, Span
from jurybox.traffic.span_content import CutShortError, add_content
from jurybox.traffic.tally import Skip, Tally

_OPERATION, _CONVERSATION = "gen_ai.operation.name", "gen_ai.conversation.id"
_AGENTS = ("invoke_agent", "invoke_workflow")
_CHATS = ("chat", "text_completion", "generate_content", "completion")
# Each is compared with every other span of its trace.
MOST_AGENT_SPANS = 2000


def exchanges_of(parts: list[Span | Event], tally: Tally) -> Iterator[Exchange]:
    spans = _with_their_events(parts)
    named = (first(span.attributes, _CONVERSATION, "session.id") for span in spans)
    conversation = next(filter(None, named), "")
    agents: list[Exchange] = []
    chats: list[Exchange] = []
    tools = []
    for span in spans:
        operation = _operation(span)
        if operation == "execute_tool":
            tools.append(span)
        elif operation not in (*_AGENTS, *_CHATS):
            tally.other_spans += 1
        elif exchange := fit_to_keep(_exchange(span, conversation), span.place, tally):
            (agents if operation in _AGENTS else chats).append(exchange)
    if len(agents) > MOST_AGENT_SPANS:
        raise InputError(
            f"{agents[-1].place}: the trace has over {MOST_AGENT_SPANS:,} agent spans. "
            "Give each request or conversation a trace of its own."
        )
    seen = sorted(_seen_by_the_user(agents, chats, tally), key=lambda exchange: exchange.end)
    told: set[int] = set()
    for span in tools if seen else ():
        # A result goes to the first call that ends after it.
        after = bisect_left(seen, span.end, hi=len(seen) - 1, key=lambda exchange: exchange.end)
        _add_tool(seen[after], span, told)
    yield from seen


def _with_their_events(parts: list[Span | Event]) -> list[Span]:
    """An exporter that retries sends a span twice. Events may come as log records, with or without it."""
    spans = {part.id: part for part in parts if isinstance(part, Span)}
    for event in (part for part in parts if isinstance(part, Event)):
        alone = Span(event.place, event.trace, event.span, event.time, event.time, {})
        if event not in (events := spans.setdefault(event.span, alone).events) or not event.time:
            events.append(event)
    return sorted(spans.values(), key=lambda span: span.start)


def _operation(span: Span) -> str:
    if named := first(span.attributes, _OPERATION, "llm.request.type"):
        return any_as_text(named)
    keys = (*span.attributes, *(event.name for event in span.events))
    return "chat" if any(key.startswith("gen_ai.") for key in keys) else ""


def _exchange(span: Span, conversation: object) -> Exchange | Skip:
    if span.error:
        return Skip.FAILED
    named = any_as_text(span.attributes.get(_CONVERSATION) or conversation)
    exchange = Exchange(span.place, named, span.start, span.end)
    try:
        add_content(exchange, span)
    except CutShortError:
        return Skip.CUT_SHORT
    except ValueError as error:
        raise InputError(f"{span.place}: {error}") from None
    return exchange


def _seen_by_the_user(agents: list[Exchange], chats: list[Exchange], tally: Tally) -> list[Exchange]:
    """An agent's span says what the user saw. Calls within it stand in for it if they say the same."""
    seen, rest = [], [*agents, *chats]
    for agent in sorted(agents, key=lambda each: (each.start, -each.end)):
        if not any(each is agent for each in rest):
            continue
        within = [each for each in rest if agent.start <= each.start and each.end <= agent.end]
        rest = [each for each in rest if not (agent.start <= each.start and each.end <= agent.end)]
        same = [each for each in within if each is not agent and _question(each) == _question(agent)]
        answers = any(each.turns[-1].texts[-1:] == agent.turns[-1].texts[-1:] for each in same)
        kept = same if answers else [agent]
        seen += kept
        for each in within:
            if each is not agent and not any(each is other for other in kept):
                tally.skip(Skip.INNER, each.place)
    return [*seen, *rest]


def _question(exchange: Exchange) -> list[str]:
    return next(said.texts for said in reversed(exchange.turns) if said.role == USER)


def _add_tool(exchange: Exchange, span: Span, told: set[int]) -> None:
    """Completes the call that the model asked for, or adds one that no message shows."""
    call_id, arguments, result = (
        any_as_text(span.attributes.get(f"gen_ai.tool.call.{part}")) for part in ("id", "arguments", "result")
    )
    try:
        name = as_name(span.attributes.get("gen_ai.tool.name"), "a tool's name") or "unnamed tool"
    except ValueError as error:
        raise InputError(f"{span.place}: {error}") from None
    calls = next(said.calls for said in reversed(exchange.turns) if said.role == ASSISTANT)
    fitting = (call for call in calls if (call.id == call_id if call.id and call_id else call.name == name))
    if (call := next((call for call in fitting if id(call) not in told), None)) is None:
        calls.append(call := Call(call_id, name, arguments))
    told.add(id(call))
    call.arguments, call.result = call.arguments or arguments, call.result or result
    if span.error:
        call.result = as_error(call.result or span.error)
