"""Cases with planted faults, and reading the themes that are found in them."""

import json

TOPICS = 10
SECTION = "handbook.md > Topic 0"


def faulty_cases():
    """30 fail on dates, all in one section. 20 fail on sums and 5 otherwise, spread evenly. 45 pass."""
    kinds = ["BAD dates"] * 30 + ["BAD sums"] * 20 + ["BAD luck"] * 5 + ["fine"] * 45
    return [
        {
            "id": f"c{n}",
            "input": f"question {n} {kind}",
            "locale": "en",
            "tags": [f"team-{n % 2}"],
            "source": SECTION if "dates" in kind else f"handbook.md > Topic {1 + n % (TOPICS - 1)}",
        }
        for n, kind in enumerate(kinds)
    ]


def theme_of(text):
    return 1 if "BAD dates" in text else 2 if "BAD sums" in text else 0


def themes_of(team, *options):
    result = team.reporting("themes", *options)
    assert result.status == 0, result.output
    return json.loads((result.out / "themes.json").read_text())


def counts(found):
    return [(theme["name"], theme["count"]) for theme in found["themes"]]
