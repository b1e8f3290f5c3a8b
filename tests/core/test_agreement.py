"""The gate's figures are those of scikit-learn and SciPy."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.stats import fisher_exact, hypergeom
from sklearn.metrics import cohen_kappa_score, confusion_matrix, f1_score

from jurybox_core.agreement import PassFailTable, agreement, macro_f1
from jurybox_core.scale import Scale

OPTIONS = "good", "weak", "bad"
SEEDED = settings(derandomize=True, deadline=None, max_examples=150)
CELLS = st.integers(0, 12) | st.integers(0, 3000)


@SEEDED
@given(st.lists(st.tuples(st.sampled_from(OPTIONS), st.sampled_from([*OPTIONS, None])), min_size=1))
def test_macro_f1_kappa_and_confusion_are_scikit_learns(rows):
    scale, (truths, votes) = Scale(OPTIONS), zip(*rows, strict=True)

    def their_f1(human, judge):
        return f1_score(
            human, list(map(str, judge)), labels=np.unique(human), average="macro", zero_division=0
        )

    assert macro_f1(scale, truths, votes) == pytest.approx(their_f1(truths, votes))
    if measured := agreement(scale, truths, votes):
        human, judge = zip(*(row for row in rows if row[1]), strict=True)
        assert measured.macro_f1 == pytest.approx(their_f1(human, judge))
        assert measured.confusion == confusion_matrix(human, judge, labels=OPTIONS).tolist()
        varied = len({*human, *judge}) > 1
        assert measured.kappa == (pytest.approx(cohen_kappa_score(human, judge)) if varied else None)


@SEEDED
@given(CELLS, CELLS, CELLS, CELLS)
@example(0, 0, 0, 0)
@example(3, 0, 0, 3)  # exactly 5%
@example(50_300, 49_700, 49_700, 50_300)
def test_the_exact_test_and_its_size_are_scipys(a, b, c, d):
    table = PassFailTable(a, b, c, d)
    theirs = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
    assert table.p_value() == pytest.approx(theirs, rel=1e-8, abs=1e-200)
    if 0 < a + b + c + d < 5000:
        tails = hypergeom.sf(np.arange(-1, a + b + 1), a + b + c + d, a + b, a + c)
        assert table.size(0.05) == pytest.approx(tails[tails.round(12) <= 0.05].max())
