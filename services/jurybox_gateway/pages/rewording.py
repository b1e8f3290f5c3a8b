"""Messages are written for the terminal. These are their next steps for someone who has only a page."""

_ON_A_PAGE = {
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
}


def for_a_page(message: str) -> str:
    for in_a_terminal, on_a_page in _ON_A_PAGE.items():
        message = message.replace(in_a_terminal, on_a_page)
    return message
