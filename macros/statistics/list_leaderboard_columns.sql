{# The columns that `leaderboard` and rank_subset() share. #}
{% macro list_leaderboard_columns() -%}
    split, rank, rank_best, rank_worst, kind, model, condition, contestant, probe, is_partial, n_events, n_games,
    coverage, {{ list_estimate_columns(list_measures()) }}, regret_answered, skill_answered, accuracy_answered,
    has_few_games, n_no_choice_events
{%- endmacro %}
