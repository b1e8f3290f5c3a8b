"""Public data sets with people's labels. They are not part of the project."""

import json
import os
from pathlib import Path

import pytest


def reference_file(name):
    folder = os.environ.get("JURYBOX_REFERENCE_DATA")
    if not folder:
        pytest.skip("needs the reference data: set JURYBOX_REFERENCE_DATA to its folder")
    return Path(folder, name)


def reference_rows(name):
    return [json.loads(line) for line in reference_file(f"{name}/records.jsonl").read_bytes().splitlines()]
