-- Grain: one row per split or `all` and pair of ranked contestants: `comparisons` on the events of a relation.
{{ config(meta={'parameters': 'relation_name, probe_name := null, contestants := null'}) }}

with {{ define_subset_events('relation_name') }},

{{ define_subset_ranks('probe_name', 'contestants') }},

pair_tests as ({{ compare_ranked_runs('subset_ranks', 'subset_estimates') }})

{{ select_comparisons('pair_tests') }}
