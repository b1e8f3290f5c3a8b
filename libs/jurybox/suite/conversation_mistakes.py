"""Mistakes in a rubric's scope and in a case's scenario, and the defaults of a scenario."""

from jurybox.errors import InputError, suggestion
from jurybox.suite.endpoint_mistakes import Mistakes
from jurybox.suite.generator_mistakes import generator_model
from jurybox.suite.heuristics import NEEDS_REFERENCE
from jurybox.suite.settled import CLAIMS, EACH_TURN, PAIRWISE, SCOPES, WHOLE_CONVERSATION
from jurybox.suite.templates import placeholders
from jurybox_proto.record_pb2 import Record, Scenario
from jurybox_proto.suite_pb2 import HttpTarget, Persona, Rubric, Suite

DEFAULT_TURNS = 6
MAX_TURNS = 50


def most_turns(scenario: Scenario) -> int:
    if scenario.lines:
        return 1 + len(scenario.lines)
    return scenario.max_turns or DEFAULT_TURNS


def described(persona: Persona) -> str:
    return " ".join(filter(None, [f"{persona.name}.", persona.background, persona.style]))


def simulated_user(suite: Suite) -> str:
    """The entry of `models` that plays the user."""
    try:
        return suite.simulated_user or generator_model(suite)
    except InputError:
        raise InputError(
            "no model is chosen to play the user. Name one of `models` as `simulated_user`, or give the "
            "scenario its `lines`."
        ) from None


def sends_history(http: HttpTarget) -> bool:
    return not placeholders(http, "value").isdisjoint({"history", "messages"})


def drops_history(http: HttpTarget) -> bool:
    """A request with no {{input}} names the case by its id, and the application looks it up whole."""
    return not sends_history(http) and "input" in placeholders(http, "value")


def scope_mistakes(rubric: Rubric, suite: Suite) -> Mistakes:
    """`rubric` has its preset filled in."""
    scope = rubric.scope or SCOPES[0]
    heuristics = {suite.judges[name].heuristic for name in rubric.judges if name in suite.judges} - {""}
    if scope not in SCOPES:
        yield "scope", f"{scope!r} is not a scope. {suggestion(scope, SCOPES)}"
    elif scope != SCOPES[0] and rubric.mode == PAIRWISE:
        yield "scope", "does not go with `mode: pairwise`, which compares played conversations whole."
    elif scope == WHOLE_CONVERSATION and (heuristics or rubric.mode == CLAIMS):
        yield "scope", "must be `turn` here, since claims and heuristics read one response at a time."
    elif scope == EACH_TURN and (rubric.needs_reference or not heuristics.isdisjoint(NEEDS_REFERENCE)):
        yield "scope", "cannot be `turn` for a rubric that needs a reference, which only the last turn has."


def scenario_mistake(case: Record) -> str | None:
    scenario = case.scenario
    if case.history:
        return "a scenario begins with its input, and takes no history. Script its start with `lines`."
    if bool(scenario.goal.strip()) == bool(scenario.lines):
        return "a scenario needs either a goal, for a model to pursue, or the user's `lines`."
    if not all(line.strip() for line in scenario.lines):
        return "a line of the scenario is empty. Fill it in, or remove it."
    if scenario.lines and scenario.max_turns not in (0, most_turns(scenario)):
        return "a scenario with `lines` says them all. Leave out max_turns."
    if not 1 <= most_turns(scenario) <= MAX_TURNS:
        return f"a scenario has 1 to {MAX_TURNS} turns, and this has {most_turns(scenario)}."
    return None
