-- Grain: one row per split or `all` and pair of its best-ranked contestants, the better one as a.
{{ compare_ranked_runs(ref('int_ranks'), ref('int_estimates')) }}
