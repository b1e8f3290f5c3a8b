"""The augmenter, and the presets as the command shows them."""

from tests.support.stand_in import fair_judge, vote
from tests.support.team import cases


def augment(team, *options):
    return team.jurybox("augment", team.save_suite(), team.folder / "prompt.txt", *options)


def test_both_versions_are_scored_on_the_labels_and_shown_side_by_side(author, stand_in):
    author.rubric["judges"] = ["a", "b"]
    stand_in.models["a"] = lambda call: (
        fair_judge(call) if "Look for the word." in call.prompt else vote("pass")
    )
    stand_in.models["b"] = lambda call: (
        vote("pass") if "Look for the word." in call.prompt else fair_judge(call)
    )
    result = augment(author, "--out", author.folder / "comparison")
    assert result.status == 0, result.output
    lines = [" ".join(line.split()) for line in result.output.splitlines()]
    assert "a en 20 0.41 (turned away) 1.00 (eligible) +0.59" in lines
    assert "b en 20 1.00 (eligible) 0.41 (turned away) -0.59" in lines
    assert "a (augmented)" in (author.folder / "comparison/report.html").read_text()
    assert stand_in.calls_to("bot") == []


def test_the_file_that_the_user_edits_is_the_prompt_really_sent(author, stand_in):
    author.rubric["judges"] = ["a", "b", "c"]
    augment(author)
    prompt = author.folder / "prompt.txt"
    assert "The response is good." in prompt.read_text()
    assert "invented" not in prompt.read_text()
    prompt.write_text(prompt.read_text().replace("Look for the word.", "Look {{ twice }}."))
    assert "Using the prompt in" in augment(author).output
    assert len(stand_in.calls_to("writer")) == 1
    stand_in.calls.clear()
    author.rubric["prompt_file"] = "prompt.txt"
    author.suite["cases"] = author.write("own.jsonl", cases(2)).name
    assert author.run().status == 0
    assert {call.body["messages"][0]["content"].strip() for call in stand_in.judge_calls()} == {
        prompt.read_text().strip()
    }
    assert len(stand_in.judge_calls()) == 2 * 3


def test_without_labels_the_prompt_is_written_and_nothing_is_compared(author, stand_in):
    author.suite["calibration"] = None
    result = augment(author)
    assert (result.status, len(stand_in.calls)) == (0, 1)
    assert "There are no labels" in result.output


def test_presets_are_listed_and_shown_in_full(team):
    assert "safe_boundaries (pass / fail)" in team.jurybox("presets").output
    assert "Example:" in team.jurybox("presets", "empathy").output
    assert "Did you mean 'empathy'?" in team.jurybox("presets", "empaty").output
