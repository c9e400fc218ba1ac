"""The benchmark's baseline agrees with the warehouse, and its check on that can fail."""

import sys

import pytest
from speed import BASELINE, check_agreement
from support import SAMPLE
from timing import time_process


def test_the_benchmark_notices_figures_that_disagree(sample):
    """The baseline takes the first of tied actions, so it agrees with the sample's warehouse on runs with no tie."""
    _, [(contestant,)] = sample.fetch("""
        select contestant from scores where kind = 'model' and probe = 'q3_ev'
        group by contestant having max(n_tied) = 1 order by contestant limit 1
    """)
    files = SAMPLE.glob(f"responses/*/responses_{contestant}.json")
    baseline = time_process(sys.executable, BASELINE, SAMPLE, "q3_ev", *files)
    rows = sample.rows("from metrics where stratum = 'all' and contestant = ?", [contestant])
    check_agreement(baseline, rows)
    with pytest.raises(AssertionError, match="is not"):
        check_agreement(baseline, [row | {"skill_answered": row["skill_answered"] + 1e-6} for row in rows])
