"""The figures of accuracy in docs/knowledge.md and docs/agents.md."""

import json

from benchmarks.measuring import reference_file
from benchmarks.retrieval import recall, source_matching


def main() -> None:
    file = reference_file("mtrag")
    mtrag = [json.loads(line) for line in file.read_bytes().splitlines()] if file else []
    trials = [*(recall.mtrag_trials(mtrag) if mtrag else ()), *recall.example_trials()]
    print(*recall.table(trials), "", *source_matching.findings(mtrag), sep="\n")


if __name__ == "__main__":
    main()
