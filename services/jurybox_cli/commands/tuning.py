"""tune: better instructions for a judge, shown and never adopted."""

from pathlib import Path

from google.protobuf.json_format import MessageToJson

from jurybox.phrases import counted
from jurybox.suite.file import read_suite
from jurybox.suite.yaml_text import suite_to_yaml
from jurybox_cli.connection import connect
from jurybox_cli.orders import carried_out, show_effort
from jurybox_cli.outputs import check_writable
from jurybox_cli.process import Exit
from jurybox_cli.terminal import say, show_table
from jurybox_proto import tuning_pb2 as api
from jurybox_proto.generation_pb2 import Order
from jurybox_proto.suite_pb2 import Generator, Suite
from jurybox_runtime.settings import Settings


async def tune(
    settings: Settings,
    path: Path,
    order: api.TuningOrder,
    max_spend: float | None,
    model: str,
    out: Path | None,
    fresh: bool,
) -> Exit:
    file = read_suite(path)
    file.suite.MergeFrom(Suite(generator=Generator(model=model), max_spend=max_spend))
    if out:
        check_writable(out)
    async with (
        connect(settings) as client,
        carried_out(settings, client, file, Order(tuning=order), fresh=fresh) as made,
    ):
        generation, tuning = made.generation, made.generation.tuning
    if out:
        _write(tuning, out)
    _show_work(tuning)
    show_effort(generation)
    say(f"\n{tuning.summary}", "bold")
    if tuning.verdict == api.TUNING_VERDICT_GAIN:
        say("" if out else f"\n{_entry(tuning)}")
        where = f"the entry in {out / 'judge.yaml'}" if out else "this entry"
        say(
            f"The suite is unchanged. To adopt the prompt, add {where} to it, `tuned_on` included, and "
            f"name {tuning.entry_name} in place of {tuning.judge} among the judges of {tuning.rubric}."
        )
    else:
        say("The suite is unchanged.")
    return Exit.NO_ANSWER_YET if tuning.verdict == api.TUNING_VERDICT_TOO_FEW_LABELS else Exit.DONE


def _show_work(tuning: api.Tuning) -> None:
    if not tuning.HasField("present_macro_f1"):
        return
    learning, held_out = tuning.learning, tuning.held_out
    say(
        f"Tuning {tuning.judge} on {tuning.rubric}: {counted(learning.labels, 'label')} to learn from, "
        f"and {held_out.labels} held out.\n"
    )
    rows = [["Present", f"{tuning.present_macro_f1:.2f}", ""]] + [
        [f"Round {number}", f"{each.macro_f1:.2f}", "best so far" * each.best]
        for number, each in enumerate(tuning.rounds, 1)
    ]
    show_table(["Prompt", "Macro-F1 on the learning part", ""], rows)
    if tuning.HasField("entry"):
        for title, text in ("Present", tuning.present_instructions), ("Tuned", tuning.entry.instructions):
            say(f"\n{title} instructions", "bold")
            say(text or "(none)")
    say()


def _entry(tuning: api.Tuning) -> str:
    return suite_to_yaml(Suite(judges={tuning.entry_name: tuning.entry}))


def _write(tuning: api.Tuning, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    text = MessageToJson(tuning, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)
    (out / "tuning.json").write_text(text, "utf-8")
    if tuning.HasField("entry"):
        (out / "judge.yaml").write_text(_entry(tuning), "utf-8")
    else:  # an earlier tuning's would pass for this one's
        (out / "judge.yaml").unlink(missing_ok=True)
