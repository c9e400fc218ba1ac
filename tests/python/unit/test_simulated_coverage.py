"""Small runs of the simulations behind the tables in docs/statistics.md and docs/experiments.md."""

from statistics import fmean

import pytest
from false_positives import measure_rates
from interval_coverage import SCENARIOS, simulate
from repeat_coverage import REPEAT_SHIFT_SDS, measure_coverage
from support import SAMPLE


def test_clustered_tests_hold_their_level_where_unclustered_ones_do_not():
    independent, strong = (simulate(SCENARIOS[index], n_pairs=150, n_events=700, seed=1) for index in (0, 2))
    # The bounds are about three standard errors of a share of 300 runs or 150 pairs.
    for shares in (independent, strong):
        assert 0.90 <= shares["covered"] <= 0.985
        assert 0 < shares["different"] <= 0.105
    assert independent["covered_unclustered"] >= 0.90
    assert strong["covered_unclustered"] <= 0.88
    assert strong["different_unclustered"] >= 0.12


@pytest.mark.slow
def test_intervals_cover_with_and_without_a_shift_between_repeats():
    no_shift, _, large_shift = REPEAT_SHIFT_SDS
    coverages = [measure_coverage(300, count, shift_sd) for count in (3, 5) for shift_sd in (no_shift, large_shift)]
    # The standard error of each share is 0.013, and that of their mean 0.006.
    assert all(0.915 <= coverage <= 0.985 for coverage in coverages), coverages
    assert 0.935 <= fmean(coverages) <= 0.97


@pytest.mark.slow
def test_no_test_rejects_too_often_at_30_events():
    rates = measure_rates(SAMPLE, event_count=30, trial_count=300)
    # The standard error of each rate is 0.013.
    assert len(rates) == 22 and max(rates.values()) <= 0.09, rates
    assert 0.025 <= fmean(rates.values()) <= 0.06
