"""Whoever has only a page is never told to pass an option or run a command."""

import ast
import re
from pathlib import Path

import pytest

from jurybox_gateway.pages.rewording import COLUMN_ADVICE, ON_A_PAGE
from jurybox_gateway.web.templating import advice

ROOT = Path(__file__).parents[2]
FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]|`jurybox |`(?:calibration|cases):`")
NEVER_ON_A_PAGE = (
    "jurybox_cli/",
    "jurybox_proto/",
    "jurybox/golden_files.py",  # pages offer only the states that exist
    "jurybox_aggregator/releases/verifying.py",
    "jurybox_gateway/pages/rewording.py",
)


def texts(node):
    """The strings in some code, with X for whatever is filled into them. Docstrings are left out."""
    match node:
        case ast.Expr(ast.Constant()):
            return
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in parts)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from texts(child)


@pytest.fixture(scope="module")
def messages():
    paths = [path for folder in ("libs", "services") for path in (ROOT / folder).rglob("*.py")]
    shown = [path for path in paths if not any(part in path.as_posix() for part in NEVER_ON_A_PAGE)]
    return [text for path in shown for text in texts(ast.parse(path.read_text()))]


def test_no_message_names_an_option_or_a_command_on_a_page(messages):
    shown = [advice(f"It failed. {text.strip()}") for text in messages if FOR_A_TERMINAL.search(text)]
    assert len(shown) > len(ON_A_PAGE)
    assert [text for text in shown if FOR_A_TERMINAL.search(re.sub("</?code>", "`", text))] == []


def test_every_phrase_that_is_reworded_is_still_in_some_message(messages):
    assert [phrase for phrase in ON_A_PAGE if not any(phrase in text for text in messages)] == []
    assert any(map(COLUMN_ADVICE.search, messages))
