"""A submission's documents, read into passages."""

from collections import Counter

from sqlalchemy import Connection, select

from jurybox.errors import InputError
from jurybox_core.digest import digest
from jurybox_proto.record_pb2 import Document, Passage
from jurybox_runtime.store.statements import execute_all, insert_missing
from jurybox_runtime.store.tables.gateway import knowledge

MAX_PASSAGES = 200_000
MAX_HEADING_CHARACTERS = 150


class Knowledge:
    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.documents: list[str] = []  # each passage's
        self.warnings: list[str] = []
        self._places: Counter[str] = Counter()

    def add(self, document: Document) -> None:
        from jurybox.knowledge.reading import read_document

        reading = read_document(document.name, document.content)
        self.warnings += reading.warnings
        for section in reading.sections:
            page = f", page {section.page}" if section.page else ""
            place = " > ".join(
                filter(None, [section.document + page, section.heading[:MAX_HEADING_CHARACTERS]])
            )
            self._places[place] += 1
            part = f" ({self._places[place]})" if self._places[place] > 1 else ""
            self.documents.append(section.document)
            self.passages.append(Passage(id=place + part, text=section.text))
        if len(self.passages) > MAX_PASSAGES:
            raise InputError(f"{document.name}: a knowledge base has at most {MAX_PASSAGES:,} passages.")

    def digest(self) -> str:
        return (
            digest(*(part for each in self.passages for part in (each.id, each.text)))
            if self.passages
            else ""
        )

    def store(self, connection: Connection, project: str, key: str) -> None:
        stored = select(knowledge.c.number).where(knowledge.c.project == project, knowledge.c.digest == key)
        if connection.execute(stored.limit(1)).first() is None:
            rows = (
                {"project": project, "digest": key, "number": number, "body": passage.SerializeToString()}
                for number, passage in enumerate(self.passages)
            )
            execute_all(connection, insert_missing(connection, knowledge), rows)
