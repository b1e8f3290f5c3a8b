import pytest

from jurybox.errors import InputError
from jurybox.knowledge.files import find_documents


@pytest.fixture
def suite(tmp_path):
    names = "a.md|B.PDF|~$a.docx|.draft.md|.git/c.md|logo.png|old/d.doc|old/e.md|old/f [1].txt"
    for name in [*(f"suite/kb/{name}" for name in names.split("|")), "shared/g.md", "suite/art/logo.png"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path / "suite"


EVERYTHING = ["kb/B.PDF", "kb/a.md", "kb/old/d.doc", "kb/old/e.md", "kb/old/f [1].txt"]


@pytest.mark.parametrize(
    ("patterns", "names"),
    [
        (["kb"], EVERYTHING),
        (["kb/**"], EVERYTHING),
        (["kb/*"], EVERYTHING),
        (["kb/**/*.md"], ["kb/a.md", "kb/old/e.md"]),
        (["kb/old/e.md", "./kb/*.md", "kb/a.md"], ["kb/a.md", "kb/old/e.md"]),
        (["kb/*.pdf"], ["kb/B.PDF"]),
        (["kb\\old\\*.md"], ["kb/old/e.md"]),
        (["kb/old/f [1].txt"], ["kb/old/f [1].txt"]),
        (["kb/logo.png"], ["kb/logo.png"]),
        (["../shared"], ["../shared/g.md"]),
        ([], []),
    ],
)
def test_documents_are_found_once_and_in_order(suite, patterns, names):
    found = find_documents(suite, patterns)
    assert [name for name, _ in found] == names
    assert all(path.samefile(suite / name) for name, path in found)


def test_an_absolute_pattern_gives_relative_names(suite):
    assert [name for name, _ in find_documents(suite, [f"{suite}/kb/*.md"])] == ["kb/a.md"]


def test_a_link_does_not_repeat_a_document(suite):
    (suite / "kb/link.md").symlink_to("a.md")
    assert [name for name, _ in find_documents(suite, ["kb/*.md"])] == ["kb/a.md"]


@pytest.mark.parametrize("pattern", ["kb/*.html", "kb/*.docx", "missing", "art", ""])
def test_a_pattern_that_matches_no_document_is_named(suite, pattern):
    with pytest.raises(InputError, match="matches no document") as refusal:
        find_documents(suite, ["kb", pattern])
    assert repr(pattern) in str(refusal.value)
