"""An order for themes, checked and settled."""

from sqlalchemy import Connection

from jurybox.errors import InputError
from jurybox.phrases import counted
from jurybox_gateway.themes.finding import orders_for, subject, writing_model
from jurybox_proto.run_pb2 import RunSpec
from jurybox_proto.suite_pb2 import Suite
from jurybox_proto.themes_pb2 import ThemeCasesOrder
from jurybox_runtime.store.drafts import read_generation
from jurybox_runtime.store.rows import read_revision
from jurybox_runtime.store.statements import RevisionKey, RunKey

MOST_CASES = 2000
_KEPT = ("name", "application", "personas", "models", "generator", "max_spend")


def settle_themes(connection: Connection, project: str, spec: RunSpec) -> None:
    """Leaves a suite with only what the order needs, whose `generator.model` is empty if it calls none.

    A suite with no name adds its settings, such as a model or a cap, to those of the run's own.
    """
    order, suite = spec.order.themes, Suite()
    key = subject(connection, project, order.run_id, order.revision)
    order.run_id, order.revision = key.run, key.revision
    if order.HasField("cases"):
        _settle_cases(connection, key, order.cases)
    if not spec.suite.name:
        suite.CopyFrom(read_revision(connection, key).spec.suite)
    suite.MergeFrom(spec.suite)
    model = "" if order.without_model else writing_model(suite)
    order.without_model = not model
    suite.generator.ClearField("search")
    suite.generator.model = model
    spec.suite.CopyFrom(
        Suite(**{field.name: value for field, value in suite.ListFields() if field.name in _KEPT})
    )


def _settle_cases(connection: Connection, key: RevisionKey, cases: ThemeCasesOrder) -> None:
    finished = (order_id for order_id, has_finished in orders_for(connection, key) if has_finished)
    cases.order_id = next((each for each in finished if cases.order_id in ("", each)), "")
    if not cases.order_id:
        raise InputError(f"Run {key.run} has no such themes yet. `jurybox themes {key.run}` finds them.")
    themes = read_generation(connection, RunKey(key.project, cases.order_id)).themes.themes
    if not 1 <= cases.theme <= len(themes):
        raise InputError(f"There is no theme {cases.theme}. The run has {counted(len(themes), 'theme')}.")
    if not 0 <= cases.count <= MOST_CASES:
        raise InputError(f"The number of cases must be between 1 and {MOST_CASES:,}.")
