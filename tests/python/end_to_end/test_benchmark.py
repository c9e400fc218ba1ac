"""The benchmark's baseline agrees with the warehouse, and its check on that can fail."""

import sys

import pytest
from speed import BASELINE, check_agreement
from support import SAMPLE, write_responses
from timing import time_process


def test_the_benchmark_notices_figures_that_disagree(sample, tmp_path):
    """The run has no ties, which the baseline and the sample's warehouse would break differently."""
    _, options = sample.fetch("select uid, list(action order by action) from options where split = 'men' group by uid")
    entries = {
        uid: {"q3_ev": {action: 0.01 * index for index, action in enumerate(actions)}} for uid, actions in options
    }
    path = write_responses(tmp_path, "last", entries)
    baseline = time_process(sys.executable, BASELINE, SAMPLE, path, "--probe", "q3_ev")
    rows = sample.score_files([path]).to_pylist()
    check_agreement(baseline, rows)
    with pytest.raises(AssertionError, match="is not"):
        check_agreement(baseline, [row | {"skill_answered": row["skill_answered"] + 1e-6} for row in rows])
