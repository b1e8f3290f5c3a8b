"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_LATEST = "Defaults to the latest."

SuitePath = Annotated[Path, Argument(metavar="SUITE", help="The suite's YAML file.")]
NewFile = Annotated[Path, Argument(metavar="FILE", help="The file to write: .xlsx, .csv or .jsonl.")]
RunId = Annotated[str, Argument(metavar="[RUN]", help=f"The run's id. {_LATEST}", show_default=False)]
RunOption = Annotated[str, Option("--run", metavar="RUN", help=f"The run's id. {_LATEST}")]
Number = Annotated[int, Option(min=0, max=10**9, metavar="N", help=_LATEST, show_default=False)]
Out = Annotated[Path, Option(metavar="DIR", help="Where to write report.html, report.json and items.jsonl.")]
Target = Annotated[
    str, Option(metavar="NAME", help="Defaults to the only target, or the release's baseline.")
]
Rubric = Annotated[str, Option(metavar="NAME", help="The rubric. It can be left out when there is one.")]
Gate = Annotated[
    str, Option(metavar="standard|paper", help="`paper` asks only for macro-F1, and seats all who pass.")
]
Fresh = Annotated[bool, Option("--fresh", help="Start anew, even if a run could be resumed.")]
MaxSpend = Annotated[float | None, Option(metavar="USD", help="Pause once the run has spent this.")]
Model = Annotated[
    str, Option(metavar="NAME", help="The entry of `models` that writes. Defaults to the generator's.")
]
Approve = Annotated[bool, Option("--approve", help="Approve all that is written.")]
Reviewer = Annotated[str, Option(metavar="NAME", help="Who will label it.")]
Limit = Annotated[int, Option(min=1, metavar="N", help="How many to show.")]
State = Annotated[str, Option(metavar="pending|approved|rejected", help="Only those in this state.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="OURS=YOURS", help="Your name for a column, as in input=Question."),
]
Tags = Annotated[
    list[str] | None,
    Option("--tag", metavar="TAG", help="Only cases with this tag. Repeat it for any of several."),
]
Locales = Annotated[list[str] | None, Option("--locale", metavar="LOCALE", help="Only cases in this locale.")]
Where = Annotated[
    list[str] | None,
    Option(metavar="NAME=VALUE", help="Only cases with this persona, type, scope, style or column."),
]
