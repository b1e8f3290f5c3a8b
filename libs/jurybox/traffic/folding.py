"""Making one conversation of the many calls that each repeat its earlier turns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from jurybox.records.conversations import ASSISTANT, USER
from jurybox.traffic.messages import Exchange, Said
from jurybox.traffic.shelf import Shelf
from jurybox.traffic.tally import Skip, Tally
from jurybox_core.digest import digest


def fit_to_keep(exchange: Exchange | Skip, place: str, tally: Tally) -> Exchange | None:
    """Counts the call, and returns it if it holds a question and an answer to it."""
    tally.calls += 1
    if isinstance(exchange, Exchange):
        turns = exchange.turns
        if not turns:
            exchange = Skip.NO_CONTENT
        elif all(said.role != USER for said in turns):
            exchange = Skip.NO_QUESTION
        elif turns[-1].role == USER and len(turns) < 3:
            exchange = Skip.NO_ANSWER
        else:
            if turns[-1].role == USER:  # the user had the last word, and the turns before it still count
                tally.skip(Skip.UNANSWERED, place)
                turns.pop()
            return exchange
    tally.skip(exchange, place)
    return None


class Conversations:
    """Calls are joined by their conversation's id. Without one, a call replaces any that it goes on from."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def add(self, exchange: Exchange) -> None:
        if exchange.conversation:
            self._shelf.put("named", exchange.conversation, exchange)
            return
        *earlier, last = keys_of(exchange.turns)
        if exchange.turns[-1].unfinished:
            last = earlier.pop()
        self._shelf.put("unnamed", last, exchange)
        self._shelf.mark(earlier)

    def __iter__(self) -> Iterator[Exchange]:
        for calls in self._shelf.groups("named"):
            yield from _longest(_branches(sorted(calls, key=lambda call: call.start)))
        for calls in self._shelf.groups("unnamed", unmarked=True):
            whole = max(calls, key=lambda call: _detail(call.turns[-1]))
            for at, key in enumerate(keys_of(whole.turns)[:-1]):
                # An application may leave a turn's tool calls out of the later requests.
                if whole.turns[at].role == ASSISTANT and not whole.turns[at].calls:
                    versions = (call.turns[-1] for call in self._shelf.group("unnamed", key, most=20))
                    whole.turns[at] = max((whole.turns[at], *versions), key=_detail)
            yield whole


def keys_of(turns: Iterable[Said]) -> list[str]:
    """For each turn, a key of the conversation up to and with it."""
    return list(accumulate(map(_gist, turns), digest, initial=""))[1:]


def _gist(said: Said) -> str:
    """What every later request repeats of a turn: not its tool calls, nor what it said before them."""
    return said.role + " ".join(" ".join(said.texts if said.role == USER else said.texts[-1:]).split())


def _detail(said: Said) -> tuple[bool, int, int]:
    return not said.unfinished, len(said.calls), sum(bool(call.result) for call in said.calls)


def _branches(calls: list[Exchange]) -> Iterator[Exchange]:
    """The user saw an answer that was then made again or left behind, so its branch is kept too."""
    whole = calls[0]
    for call in calls[1:]:
        at, shared = _overlap(whole.turns, call.turns)
        # A lone question that was asked before is a new turn, unless the call goes on from its answer.
        goes_on = at == len(whole.turns) - 2 and (whole.turns[-1].unfinished or len(call.turns) > 2)
        if shared < 2 and not (shared and goes_on):
            at, shared = len(whole.turns), 0
        for offset in range(shared):
            whole.turns[at + offset] = max(whole.turns[at + offset], call.turns[offset], key=_detail)
        if shared < len(call.turns):
            lost = whole.turns[at + shared :]
            # An application may also finish or tidy its latest answer before it sends it back.
            amended = len(lost) == 1 and (lost[0].unfinished or shared + 1 < len(call.turns))
            if lost and not amended:
                yield replace(whole, turns=list(whole.turns))
            whole.turns[at + shared :] = call.turns[shared:]
        whole.system = call.system or whole.system
    yield whole


def _longest(branches: Iterable[Exchange]) -> list[Exchange]:
    """Those that no other goes on from."""
    by_key, passed = {}, set[str]()
    for branch in branches:
        *earlier, last = keys_of(branch.turns)
        by_key[last] = branch
        passed.update(earlier)
    return [replace(each, forked=len(by_key) > 1) for key, each in by_key.items() if key not in passed]


def _overlap(known: list[Said], sent: list[Said]) -> tuple[int, int]:
    """Where the longest start of `sent` stands in `known`, the latest if several do, and its length."""
    old, new = list(map(_gist, known)), list(map(_gist, sent))
    best = 0, 0
    for at in range(len(old)):
        shared = 0
        while shared < len(new) and at + shared < len(old) and old[at + shared] == new[shared]:
            shared += 1
        best = max(best, (shared, at))
    return best[1], best[0]
