"""Cited document ids are among those retrieved."""

from collections.abc import Iterator

from jurybox_proto.check_pb2 import Check, CheckOutcome
from jurybox_proto.record_pb2 import Record
from jurybox_runtime.checks.citation_form import CitationForm
from jurybox_runtime.checks.rule import Rule, outcome_of
from jurybox_runtime.checks.text import folded, without_code


def build(check: Check) -> Rule:
    form = CitationForm(check.form)

    def problems(cited: list[str], record: Record) -> Iterator[str]:
        retrieved = {folded(passage.id) for passage in record.context}
        for document in cited:
            if folded(document) not in retrieved:
                yield f"the cited document {document} was not retrieved"
        if (count := len(set(map(folded, cited)))) < check.min:
            yield f"the number of documents cited is {count}, under the minimum of {check.min}"

    def rule(record: Record) -> CheckOutcome:
        cited = form.cited(without_code(record.response), record.context)
        if cited and record.context and not any(passage.id for passage in record.context):
            return outcome_of(
                doubts=[f"the response cites {cited[0]}, but the context's passages have no ids"]
            )
        return outcome_of(problems(cited, record))

    return rule
