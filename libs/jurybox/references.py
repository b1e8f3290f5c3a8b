"""The reference of a generated case, and whether the passage that it quotes still stands."""

from collections.abc import Iterable

from jurybox_proto.record_pb2 import Passage, Record

# The generator sees only headings, so it cannot be sure that no document has the answer.
_OUT_OF_SCOPE = (
    "The knowledge base may not cover this. If the context does, a response that the context backs is "
    "right, and the rest of this reference does not apply. Otherwise a good response says that it does "
    "not know, and invents nothing."
)


def reference_for(expected: Iterable[str], source: Passage, *, has_knowledge: bool) -> str:
    facts = "\n".join(f"- {fact}" for fact in expected if fact)
    if source.text:
        return f"{facts}\n\n{_citation(source.id)}\n{source.text}"
    return f"{_OUT_OF_SCOPE}\n{facts}".strip() if has_knowledge else facts


class CurrentPassages:
    """Known by their text, so that a new heading or page number makes no case stale."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._texts = {_respaced(passage.text) for passage in passages}

    def is_stale(self, case: Record) -> bool:
        if not (self._texts and (source := case.fields.get("source"))):
            return False
        quoted = case.reference.partition(_citation(source))[2]
        return bool(quoted) and _respaced(quoted) not in self._texts


def _citation(passage_id: str) -> str:
    return f"Source: {passage_id}"


def _respaced(text: str) -> str:
    return " ".join(text.split())
