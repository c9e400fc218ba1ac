"""The statistics macros on small tables, against scipy and statsmodels."""

from random import Random

import duckdb
import pytest
from pytest import approx
from scipy import stats
from sql_templates import render_sql
from statsmodels.stats.multitest import multipletests
from support import ROOT


def run_query(template, **columns):
    """Run `template` with `columns` as the table `input`, which also has `i`, the row index."""
    with duckdb.connect() as connection:
        selected = ", ".join(f"unnest(${name}) as {name}" for name in columns)
        indices = list(range(len(next(iter(columns.values())))))
        connection.execute(f"create table input as select unnest($i) as i, {selected}", columns | {"i": indices})
        return connection.execute(render_sql(template)).fetchall()


def test_t_tail():
    grid = [
        (t, df) for t in (0, 1e-3, 0.5, 1, 1.7, 1.74, 2, -2.5, 4, 9, 25) for df in (1, 2, 3, 9, 29, 63, 178, 1000, 5000)
    ]
    ts, dfs = map(list, zip(*grid, strict=True))
    rows = run_query("select {{ compute_t_tail('t', 'df') }} from input order by i", t=list(map(float, ts)), df=dfs)
    assert [p for (p,) in rows] == approx([2 * stats.t.sf(abs(t), df) for t, df in grid], rel=1e-9, abs=0)


def test_holm_leaves_out_rows_with_no_p_value():
    p_values = [0.01, 0.04, 0.03, 0.01, 0.6]
    rows = run_query(
        "select p_holm, family_size from ({{ adjust_p_values('input', 'true') }}) order by i", p_value=[*p_values, None]
    )
    assert [p for p, _ in rows] == approx([*multipletests(p_values, method="holm")[1], None])
    assert {size for _, size in rows} == {5}


@pytest.mark.parametrize(
    ("name", "se", "expected"),
    [
        ("accuracy", 1.0, (0, 1)),
        ("regret", 1.0, (0, 2.5)),
        ("skill", 1.0, (-1.5, 1)),
        ("kendall", 1.0, (-1, 1)),
        ("brier", 1.0, (0, 2)),
        ("accuracy_diff", 1.0, (-1.5, 2.5)),
        ("accuracy", 0.125, (0.25, 0.75)),
        ("accuracy", 0.0, (None, None)),
        ("accuracy", None, (None, None)),
    ],
)
def test_an_interval_is_clipped_to_the_range_of_its_measure(name, se, expected):
    columns = {name: [0.5], f"{name}_se": [se], "t_975": [2.0]}
    assert run_query(f"select {{{{ compute_interval('{name}') }}}} from input", **columns) == [expected]


def test_a_rank_counts_better_ranked_runs_but_not_the_run_that_is_replaced():
    rows = run_query(
        "select rank from ({{ rank_by_regret('input') }}) order by i",
        split=["all"] * 6,
        contestant=["a", "b", "c", "a", "new", "other"],
        regret=[0.1, 0.1 + 0.2, 0.3, 0.4, 0.4, 0.0],
        is_ranked=[True, True, True, False, False, False],
    )
    assert [rank for (rank,) in rows] == [1, 2, 2, 3, 4, 1]


def test_rank_correlations_with_ties_and_missing_values_in_several_vectors():
    rng = Random(0)
    cases = []
    for _ in range(150):
        values = [0.0, 0.1, 0.2, 0.5, -1.0] + [None] * rng.choice([0, 0, 2])
        size = rng.randrange(1, 9)
        cases.append([rng.choices(values, k=size), rng.choices(values, k=size)])
    expected = []
    for case in cases:
        shared = [pair for pair in zip(*case, strict=True) if None not in pair]
        x, y = [a for a, _ in shared], [b for _, b in shared]
        is_defined = len(set(x)) > 1 and len(set(y)) > 1
        expected += [test(x, y).statistic if is_defined else None for test in (stats.spearmanr, stats.kendalltau)]
    rows = run_query(
        """
        with repeated as (select * from input cross join range(40))
        select distinct i, x_y_spearman, x_y_kendall from ({{ correlate_ranks('repeated', [['x', 'y']]) }}) order by i
        """,
        x=[x for x, _ in cases],
        y=[y for _, y in cases],
    )
    assert [value for row in rows for value in row[1:]] == approx(expected, abs=1e-12)


def test_a_group_with_no_values_has_no_mean_and_leaves_the_others_alone():
    rows = run_query(
        "select x, x_se from ({{ estimate_clustered_means('input', 'name', {'x': '1'}) }}) order by name",
        name=["a"] * 3 + ["b"] * 2,
        game_id=[1, 2, 3, 1, 2],
        n_events=[2, 3, 1, 1, 1],
        x_sum=[0.02, 0.18, 0.10, None, None],
    )
    assert rows == [approx((0.05, 0.0202072594)), (None, None)]


@pytest.mark.parametrize(
    ("arguments", "a", "b", "n_failures"),
    [
        ("['a', 'b']", [1, 1], [1, 2], 0),
        ("['a', 'b']", [1, 1], [2, 2], 1),
        ("['a', 'b']", [1, 1], [1, None], 1),
        ("['a'], ['b']", [1, 1], [1, None], 0),
        ("['a'], ['b']", [1, 1], [None, None], 1),
        ("[]", [1], [1], 0),
        ("[]", [1, 2], [1, 2], 1),
    ],
)
def test_the_grain_test_finds_repeated_and_null_keys(arguments, a, b, n_failures):
    macro = (ROOT / "macros/tests/grain.sql").read_text().replace("% test", "% macro").replace("endtest", "endmacro")
    assert len(run_query(f"{macro}{{{{ grain('input', {arguments}) }}}}", a=a, b=b)) == n_failures
