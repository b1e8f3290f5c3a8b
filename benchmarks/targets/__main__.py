"""Usage: python -m benchmarks.targets [NAME...]"""

import sys

from benchmarks.targets.commands import commands
from benchmarks.targets.cpu import cpu
from benchmarks.targets.rows import HEADER
from benchmarks.targets.score import score
from benchmarks.targets.size import size
from benchmarks.targets.sparing import lean, rerun
from benchmarks.targets.waiting import latency, limit, runners

MEASURES = {
    each.__name__: each for each in (cpu, latency, limit, runners, size, lean, rerun, commands, score)
}

if unknown := set(sys.argv[1:]) - MEASURES.keys():
    sys.exit(f"There is no measure {unknown.pop()}. There are: {', '.join(MEASURES)}.")
print(HEADER)
for name in sys.argv[1:] or MEASURES:
    for row in MEASURES[name]():
        print(row, flush=True)
