"""The benchmark's baseline agrees with the warehouse, and its check on that can fail."""

import sys

import pytest
from speed import BASELINE, check_agreement
from support import SAMPLE
from timing import time_process

import sportsd


def test_the_benchmark_notices_figures_that_disagree(sample, build_once):
    baseline = time_process(sys.executable, BASELINE, SAMPLE, "all")
    query = "from metrics where stratum = 'all'"
    with sportsd.connect(build_once("sample_first", lambda _: SAMPLE, ties="first")) as first_of_ties:
        check_agreement(baseline, first_of_ties.rows(query))
    with pytest.raises(AssertionError, match="is not"):
        check_agreement(baseline, sample.rows(query))
