"""Whether a run's own random labels contradict what older labels say of its jury."""

from scipy.stats import fisher_exact

from jurybox_core.agreement import PassFailTable
from jurybox_core.paired import SIGNIFICANCE


def contradicts(fresh: PassFailTable, known: PassFailTable) -> bool:
    """Fisher's one-sided exact tests: does the jury now miss more failures, or fail more passes?

    The two share the 5%. Pooled with many old labels, a few fresh ones could never move the gate.
    """
    tables = (
        [[fresh.false_passes, fresh.true_fails], [known.false_passes, known.true_fails]],
        [[fresh.false_fails, fresh.true_passes], [known.false_fails, known.true_passes]],
    )
    return any(fisher_exact(table, alternative="greater").pvalue <= SIGNIFICANCE / 2 for table in tables)
