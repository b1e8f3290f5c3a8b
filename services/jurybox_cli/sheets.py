"""Where a sheet may be written without losing anyone's labels."""

from itertools import count
from pathlib import Path

from jurybox.errors import InputError
from jurybox.records import read_records


def holds_work(path: Path) -> bool:
    """Whether writing over the file could lose someone's labels, or anything else."""
    try:
        return path.exists() and any(
            row.human or row.adjudicated or not row.item for row in read_records(path)
        )
    except InputError:
        return True


def check_sheet_path(path: Path) -> None:
    check_export_path(path, replaceable=not holds_work(path))


def check_export_path(path: Path, *, replaceable: bool = False) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx", ".jsonl"):
        raise InputError(f"{path} must end in .csv, .xlsx or .jsonl.")
    if not path.absolute().parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")
    if path.exists() and not replaceable:
        raise InputError(f"{path} exists, and may hold someone's work. Choose another name, or remove it.")


def free_sheet_path(out: Path) -> Path:
    names = (f"to-label{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
    return next(out / name for name in names if not holds_work(out / name))
