"""Reads logs and traces into records, one for each conversation."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from jurybox.errors import InputError
from jurybox.records.json_rows import Scanner
from jurybox.records.json_text import well_formed
from jurybox.records.text_files import open_text
from jurybox.records.values import any_as_text
from jurybox.traffic import chat_logs, otlp, traces
from jurybox.traffic.folding import Conversations, fit_to_keep
from jurybox.traffic.messages import Exchange
from jurybox.traffic.recording import record_of
from jurybox.traffic.shelf import Shelf
from jurybox.traffic.tally import Tally
from jurybox_proto.record_pb2 import Record


def read_traffic(paths: Iterable[Path], tally: Tally, locales: Sequence[str] = ()) -> Iterator[Record]:
    """Every file is read before the first record comes. `tally` is complete after the last.

    Each conversation gets whichever of the `locales` its user's words are likeliest to be in.
    """
    with closing(Shelf()) as shelf:
        conversations = Conversations(shelf)
        for exchange in _exchanges(paths, shelf, tally):
            conversations.add(exchange)
        yield from (record_of(each, tally, locales) for each in conversations)
    if not tally.conversations:
        advice = "A conversation needs a user's message and an answer, so check that content is being logged."
        raise InputError(" ".join(["The files hold no conversation.", *tally.remarks(), advice]))


def _exchanges(paths: Iterable[Path], shelf: Shelf, tally: Tally) -> Iterator[Exchange]:
    for place, row in chain.from_iterable(map(_rows, paths)):
        if otlp.is_otlp(row):
            with _at(place):
                for part in otlp.parts_of(row, place):
                    shelf.put("trace", part.trace, part)
        elif chat_logs.is_half_of_a_batch(row):
            shelf.put("batch", any_as_text(row["custom_id"]), (place, row))
        else:
            yield from _in_chat_log(row, place, tally)
    for halves in shelf.groups("batch"):
        sides = ([half for half in halves if ("body" in half[1]) is asks] for asks in (True, False))
        for (place, request), (other, response) in zip_longest(*sides, fillvalue=("", {})):
            yield from _in_chat_log({"request": request, **response}, place or other, tally)
    for parts in shelf.groups("trace"):
        yield from traces.exchanges_of(parts, tally)


def _in_chat_log(row: dict[str, Any], place: str, tally: Tally) -> list[Exchange]:
    with _at(place):
        exchange = fit_to_keep(chat_logs.exchange_of(row, place), place, tally)
    return [exchange] if exchange else []


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    name = well_formed(path.name)
    try:
        with open_text(path) as file:
            scanner = Scanner(file)
            try:
                yield from ((f"{name}, line {scanner.line}", row) for row in scanner.objects())
            except UnicodeError:
                raise
            except ValueError as error:
                raise InputError(f"{name}, line {scanner.line}: {error}") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{name}: this is not text. Unpack it, or export it as JSON in UTF-8.") from None


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
