"""Works out which of our names each of a file's columns or keys stands for."""

import difflib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from jurybox.errors import InputError, suggestion
from jurybox.records.limits import MAX_COLUMNS
from jurybox.records.values import as_name

# Words in their own right, though one letter from a name of ours.
_NO_MISSPELLINGS = frozenset({"content", "contest", "field", "preference", "response_id"})
_REMEMBERED_NAMES = 10_000

T = TypeVar("T")


class SharedNames(dict[str, str]):
    """The user's column names for several files. Each file needs only the required one."""

    def __init__(self, mapping: Mapping[str, str]) -> None:
        super().__init__(mapping)
        self.found: set[str] = set()

    def then_checked(self, rows: Iterable[T]) -> Iterator[T]:
        """The last file's rows, and then a refusal of any name that none of the files had."""
        yield from rows
        for ours in sorted(self.keys() - self.found):
            raise InputError(
                f"{ours!r} is mapped to the column {self[ours]!r}, which no file has. Correct the mapping."
            )


class Columns:
    """The names that a kind of table knows, and the user's own names for them.

    A known name such as `human.*` stands for a group of columns: `human.anna`, `human.ben`.
    """

    def __init__(
        self, required: str, known: Collection[str], mapping: Mapping[str, str] | None = None
    ) -> None:
        self.required = required
        self._plain = list(dict.fromkeys([required, *(name for name in known if not name.endswith(".*"))]))
        self._groups = [name.removesuffix(".*") for name in known if name.endswith(".*")]
        self._near_misses: dict[str, str | None] = {}
        self._mapping = dict(mapping or {})
        self._shared = mapping if isinstance(mapping, SharedNames) else None
        self._mapped: dict[str, str] = {}
        for ours, theirs in self._mapping.items():
            if (name := self._own_name(ours)) is None:
                options = [*self._plain, *(f"{group}.NAME" for group in self._groups)]
                raise InputError(f"No column can be mapped to {ours!r}. {suggestion(ours, options)}")
            if self._mapped.setdefault(_folded(theirs), name) != name:
                raise InputError(f"The column {theirs!r} is mapped to two names. Keep one.")

    def recognise(self, heading: str) -> str | None:
        """Our name for a column, or None if it is one of the user's own."""
        return self._mapped.get(_folded(heading)) or self._own_name(heading)

    def is_free(self, heading: str) -> bool:
        """Whether a column of this name is always read as one of the user's own."""
        return bool(heading) and self.recognise(heading) is None and self._near_miss(heading) is None

    def names(self, headings: Sequence[str]) -> list[str]:
        """The name that each column is read under. ValueError if they cannot be told apart or trusted."""
        if len(headings) > MAX_COLUMNS:
            raise ValueError(f"the row has more than {MAX_COLUMNS:,} columns or keys. Remove some.")
        recognised = [self.recognise(heading) for heading in headings]
        taken = {self._mapped.get(_folded(heading)) for heading in headings} if self._mapped else set()
        names: dict[str, str] = {}
        for heading, name in zip(headings, recognised, strict=True):
            if name is None:
                self._refuse_near_miss(heading, recognised)
                name = as_name(" ".join(heading.splitlines()), "a column's name")
            elif name in taken and _folded(heading) not in self._mapped:
                # The mapping gave this column's name to another, so it is only extra data.
                name = f"fields.{name}"
            if name in names:
                raise ValueError(
                    f"the column {name!r} appears twice, as {names[name]!r} and {heading!r}. "
                    "Remove or rename one."
                )
            names[name] = heading
        if self.required not in names:
            raise ValueError(self.missing_required(headings))
        return list(names)

    def missing_required(self, headings: Collection[str]) -> str:
        """What to tell a user whose columns lack the required one."""
        if fault := self.mapping_fault(headings):
            return fault
        return (
            f"there is no {self.required!r} column. Found: {_listed(headings)}. Rename one, or map it "
            f"with `columns: {{{self.required}: NAME}}` in a suite or `--column {self.required}=NAME`."
        )

    def mapping_fault(self, headings: Collection[str]) -> str | None:
        """Names a mapped column that the file has under neither name."""
        present = {self.recognise(heading) for heading in headings}
        for ours, theirs in self._mapping.items():
            name = self._own_name(ours)
            if self._shared is not None and name in present:
                self._shared.found.add(ours)
            elif name not in present and (self._shared is None or name == self.required):
                return (
                    f"{ours!r} is mapped to the column {theirs!r}, which is not there. "
                    f"Found: {_listed(headings)}. Correct the mapping."
                )
        return None

    def _own_name(self, heading: str) -> str | None:
        head, dot, member = heading.partition(".")
        head = _folded(head)
        if dot:
            return f"{head}.{member.strip()}" if head in self._groups else None
        return head if head in self._plain else None

    def _refuse_near_miss(self, heading: str, recognised: Collection[str | None]) -> None:
        meant = self._near_miss(heading)
        # Beside `response`, a `response2` is plainly something else.
        if meant is None or ("." not in meant and meant in recognised):
            return
        keep = f"fields.{heading.strip()}"
        way_out = f"call it {keep!r}" if "fields" in self._groups else "give it another name"
        raise ValueError(
            f"the column {heading!r} is not known. Did you mean {meant!r}? "
            f"Rename or map it. If it is something else, {way_out}."
        )

    def _near_miss(self, heading: str) -> str | None:
        if heading not in self._near_misses:
            if len(self._near_misses) > _REMEMBERED_NAMES:
                self._near_misses.clear()
            head, dot, member = heading.strip().partition(".")
            nearest = _nearest(_folded(head), self._groups if dot else self._plain)
            self._near_misses[heading] = nearest and f"{nearest}{dot}{member}"
        return self._near_misses[heading]


def _folded(heading: str) -> str:
    return "_".join(heading.replace("\ufeff", "").replace("-", " ").casefold().split())


def _nearest(word: str, names: Iterable[str]) -> str | None:
    if word in _NO_MISSPELLINGS:
        return None
    # Two letters are too few to misspell, and `reference_id` is no slip for `reference`.
    alike = [name for name in names if len(name) > 2 and abs(len(name) - len(word)) <= 1]
    return next(iter(difflib.get_close_matches(word, alike, n=1, cutoff=0.8)), None)


def _listed(headings: Collection[str]) -> str:
    shown = [repr(heading[:60]) for heading in headings if heading.strip()]
    return ", ".join(shown[:30]) + (", ..." if len(shown) > 30 else "") or "none"
