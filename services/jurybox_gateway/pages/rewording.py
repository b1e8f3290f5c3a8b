"""Messages are written for the terminal. These are their next steps for someone who has only a page.

A test reads every message in the source. It fails on a phrase here that none has any longer, and on a
message that would still name an option or a command on a page.
"""

import re

ON_A_PAGE = {
    "Raise max_spend, or --max-spend.": "Raise the cap to go on.",
    "The command that ran it has stopped. Repeat it to resume.": "The program that ran it has stopped.",
    "Repeat the command that started it.": "Resume it first.",
    "items.jsonl has the errors.": "the unscored items show the errors.",
    "name their file as `calibration:`": "add them to the suite as labelled responses",
    "put the row in the `calibration:` file": "add the row to the suite's labelled responses",
    "Choose the run with --run or, for labelled responses from elsewhere, name the file as `calibration:`.": (
        "Import it in the run that it came from, or add it to the suite as labelled responses."
    ),
    "Name a file of them as `cases:`, or write some with `jurybox generate`.": "Add some to the suite.",
    "Name their file as `calibration:`.": "Add them to the suite as labelled responses.",
    "--count must": "The number must",
    "Choose one with --target:": "Choose one:",
    "Choose one that did, with --run.": "Choose one that did.",
    "given with --options": "given under “Options”",
    "Check --tag, --locale and --where.": "Check the tags.",
}
# A page that can map columns puts its own way in the place of this.
COLUMN_ADVICE = re.compile(r"Rename one, or map it with `columns: [^`]*` in a suite or `--column [^`]*`\.")
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z`])")


def for_a_page(message: str) -> str:
    for in_a_terminal, on_a_page in ON_A_PAGE.items():
        message = message.replace(in_a_terminal, on_a_page)
    return COLUMN_ADVICE.sub("Rename one.", message)


def without_commands(message: str) -> str:
    """For the web app, which has buttons for those. A report that a command wrote keeps them."""
    kept = [sentence for sentence in _SENTENCE_END.split(message) if "`jurybox " not in sentence]
    return " ".join(kept) or message
