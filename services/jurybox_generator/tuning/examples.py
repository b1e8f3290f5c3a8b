"""A rubric's labels as the order's revision pinned them, split into what may be learnt and what may not."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from jurybox.batches import in_pages
from jurybox.records.conversations import USER, turns_of
from jurybox.suite.settled import judge_models, rubric_named, scale_of
from jurybox_core.digest import digest
from jurybox_core.holding_out import held_out
from jurybox_core.scale import Scale
from jurybox_core.tuned import tuned_key
from jurybox_proto.record_pb2 import Record
from jurybox_proto.tuning_pb2 import Tuning
from jurybox_runtime.store.labelled import tests_judges
from jurybox_runtime.store.rows import PAGE, Revision
from jurybox_runtime.store.tables.annotation import labelled_items, marks

# Of passing labels, and as many of failing ones. More would cost calls and teach little.
MOST_TO_LEARN_FROM = 100
MOST_TO_GRADE_ON = 200
# Bytes, since a few Chinese characters are a whole question.
GREETING_BYTES = 15
MOST_GREETINGS = 10


@dataclass(frozen=True, slots=True)
class Example:
    slot: int
    item: str
    # Hashes of what the item is about, of the user's last turn, and of all that the user has said.
    conversation: str
    question: str
    said: frozenset[str]
    # How many answers are under test.
    turns: int
    # What the item was decided to be, perhaps in a review.
    label: str
    # The label that may grade this judge, if there is one.
    truth: str | None


@dataclass(frozen=True)
class Split:
    learning: list[Example]
    held_out: list[Example]


def read_split(
    connection: Connection, revision: Revision, stopped: Collection[int], earlier: Sequence[Tuning]
) -> Split:
    suite, order = revision.spec.suite, revision.spec.order.tuning
    scale, tuned_on = scale_of(rubric_named(suite, order.rubric)), set(suite.judges[order.judge].tuned_on)
    examples = sorted(_examples(connection, revision, set(stopped)), key=lambda each: digest(each.item))
    kinds: dict[str, bool | None] = dict.fromkeys(each.conversation for each in examples)
    for each in examples:
        if (passes := scale.outcome(each.truth)) is not None:
            kinds[each.conversation] = passes and kinds[each.conversation] is not False
    known = [each for each in examples if tuned_key(each.item) in tuned_on]
    held = held_out(
        kinds,
        learnt={each.conversation for each in known}.union(*(old.learning.conversations for old in earlier)),
        graded={conversation for old in earlier for conversation in old.held_out.conversations},
    )
    learning = _first_of_each_kind(
        scale, [each for each in examples if each.conversation not in held], MOST_TO_LEARN_FROM
    )
    # One conversation's question can also turn up later in another. A shared "Yes, please" is no such thing.
    seen = {text for each in (*learning, *known) for text in each.said}
    topics = {each.conversation for each in (*learning, *known)}
    unseen = [
        each
        for each in examples
        if each.truth
        and each.conversation in held
        and each.conversation not in seen
        and each.question not in topics
    ]
    return Split(learning, _first_of_each_kind(scale, unseen, MOST_TO_GRADE_ON))


def _first_of_each_kind(scale: Scale, examples: list[Example], most: int) -> list[Example]:
    taken, counts = [], Counter[bool | None]()
    for each in examples:
        kind = scale.outcome(each.truth or each.label)
        counts[kind] += 1
        if counts[kind] <= most:
            taken.append(each)
    return taken


def _examples(connection: Connection, revision: Revision, stopped: set[int]) -> Iterator[Example]:
    suite, order, key = revision.spec.suite, revision.spec.order.tuning, revision.key
    rubric = rubric_named(suite, order.rubric)
    model = judge_models(suite, rubric)[order.judge]
    query = select(*marks.c["slot", "item", "label", "truth", "suggested_by"])
    found = [
        mark
        for mark in connection.execute(query.where(key.owns(marks), marks.c.rubric == rubric.name))
        if mark.label and tests_judges(mark.item, rubric, mark.slot in stopped)
    ]
    bodies = select(*labelled_items.c["item", "body"]).filter_by(project=key.project)
    for some in in_pages(found, PAGE):
        page = {mark.item: mark for mark in some}
        for item, body in connection.execute(bodies.where(labelled_items.c.item.in_(page))):
            mark = page[item]
            truth = None if model in mark.suggested_by.splitlines() else mark.truth
            record = Record.FromString(body)
            yield Example(mark.slot, item, *_hashes(record), len(turns_of(record)), mark.label, truth)


def _hashes(record: Record) -> tuple[str, str, frozenset[str]]:
    """A conversation is known by its first message that is more than a greeting, or else by them all."""
    asked = [*(turn.content for turn in record.history if turn.role == USER), record.input]
    openings = [" ".join(asked[:count]) for count in range(1, min(len(asked), MOST_GREETINGS) + 1)]
    topic = next((text for text in asked if len(text.strip().encode()) > GREETING_BYTES), openings[-1])
    return _hash(topic), _hash(record.input), frozenset(map(_hash, (*asked, *openings)))


def _hash(text: str) -> str:
    return digest(*text.casefold().split())[:16]
