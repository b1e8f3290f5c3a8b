"""Whether a run's own random labels contradict what older labels say of its jury."""

from jurybox_core.agreement import PassFailTable
from jurybox_core.steps import SIGNIFICANCE


def contradicts(fresh: PassFailTable, known: PassFailTable) -> bool:
    """Fisher's one-sided exact tests: does the jury now miss more failures, or fail more passes?

    The two share the 5%. Pooled with many old labels, a few fresh ones could never move the gate.
    """
    tables = (
        PassFailTable(fresh.false_passes, fresh.true_fails, known.false_passes, known.true_fails),
        PassFailTable(fresh.false_fails, fresh.true_passes, known.false_fails, known.true_passes),
    )
    return any(table.p_value() <= SIGNIFICANCE / 2 for table in tables)
