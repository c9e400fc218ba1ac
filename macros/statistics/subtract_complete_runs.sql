{#
    Paired differences between complete runs, a minus b. They share every event, so the residuals of their difference
    are the difference of their residuals. `estimates` is the output of estimate_means.

    Input:  split, run_a, probe_a, run_b, probe_b
    Output: those, n_events, n_games, <measure>_diff and <measure>_diff_se
#}
{% macro subtract_complete_runs(pairs, estimates) %}
    select
        pairs.split, run_a, probe_a, run_b, probe_b, a.n_events, a.n_games,
        {% for measure in list_measures() -%}
            {%- set scale = 'greatest(a.regret_scale, b.regret_scale)' if measure == 'regret' else '1' -%}
            {%- set norm = 'list_distance(a.' ~ measure ~ '_by_game, b.' ~ measure ~ '_by_game)' -%}
            {{ snap_to_zero('a.' ~ measure ~ ' - b.' ~ measure, scale) }} as {{ measure }}_diff,
            {{ compute_standard_error(norm, 'a.n_games', 'a.n_events', scale) }} as {{ measure }}_diff_se,
        {% endfor %}
    from {{ pairs }} as pairs
    {% for side in ['a', 'b'] -%}
        inner join {{ estimates }} as {{ side }}
            on run_{{ side }} = {{ side }}.run_id and probe_{{ side }} = {{ side }}.probe
            and pairs.split = {{ side }}.split and {{ side }}.stratum = 'all'
    {% endfor %}
{% endmacro %}
