import pytest

from jurybox.knowledge.reading import read_document


@pytest.fixture(scope="session")
def read():
    """Gives a document's passages as (heading, text)."""

    def passages(name, content):
        content = content.encode() if isinstance(content, str) else content
        return [(section.heading, section.text) for section in read_document(name, content).sections]

    return passages
