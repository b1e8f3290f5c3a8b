"""The system message, which is the same for every case of a locale. It leads, for prefix caches."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from jurybox.suite.settled import CLAIMS, PAIRWISE, anchors_in, scale_of
from jurybox_proto.suite_pb2 import Judge, Rubric

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "prompts"), trim_blocks=True, undefined=StrictUndefined
)
_TEMPLATE_OF_MODE = {CLAIMS: "claims.txt", PAIRWISE: "pair.txt"}


def instructions_for(rubric: Rubric, judge: Judge, locale: str) -> str:
    """A rubric's own prompt is sent word for word. Only the scope, anchors and guidance follow it."""
    anchors, guidance = anchors_in(rubric, locale), judge.instructions
    if judge.plain or not rubric.prompt:
        return _built(rubric, criteria=rubric.criteria, anchors=anchors, guidance=guidance)
    template = _TEMPLATES.get_template("additions.txt")
    additions = template.render(rubric=rubric, anchors=anchors, guidance=guidance).strip()
    return f"{rubric.prompt}\n\n{additions}" if additions else rubric.prompt


def standalone_prompt(rubric: Rubric, structured_criteria: str) -> str:
    """Whole instructions to keep as a rubric's `prompt`, with that text in place of its criteria."""
    return _built(rubric, criteria=structured_criteria, anchors=[], guidance="")


def _built(rubric: Rubric, **parts: object) -> str:
    template = _TEMPLATES.get_template(_TEMPLATE_OF_MODE.get(rubric.mode, "judge.txt"))
    return template.render(rubric=rubric, scale=scale_of(rubric), **parts)
