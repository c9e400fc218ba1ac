-- Grain: one row per split or `all` and pair of ranked contestants, the better-ranked one as a.
{{ select_comparisons(ref('int_pair_tests')) }}
