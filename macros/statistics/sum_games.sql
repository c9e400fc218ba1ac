{#
    Sums scores by game, and by stratum if `by_stratum`. A clustered mean needs nothing finer.

    Input:  run_id, probe, split, game_id, stratum, status, has_no_choice, <measure>, player_<measure>
    Output: run_id, probe, split, game_id, stratum, n_events, n_answered, n_no_choice_events, n_won, n_lost,
            regret_scale, <measure>_sum, <measure>_answered_sum, <measure>_diff_sum
#}
{% macro sum_games(scores, by_stratum=true) %}
    select
        run_id,
        probe,
        split,
        game_id,
        {{ 'stratum' if by_stratum else "'all' as stratum" }},
        count(*) as n_events,
        -- FILTER would copy every input column once for each aggregate.
        count(if(status = 'answered', 1, null)) as n_answered,
        count(if(has_no_choice, 1, null)) as n_no_choice_events,
        count(if(regret < player_regret - {{ get_regret_tolerance() }}, 1, null)) as n_won,
        count(if(regret > player_regret + {{ get_regret_tolerance() }}, 1, null)) as n_lost,
        max(greatest(regret, player_regret)) as regret_scale,
        {% for measure in list_measures() -%}
            fsum({{ measure }}) as {{ measure }}_sum,
            fsum(if(status = 'answered', {{ measure }}, 0)) as {{ measure }}_answered_sum,
            fsum({{ measure }} - player_{{ measure }}) as {{ measure }}_diff_sum,
        {% endfor %}
    from {{ scores }}
    group by all
{% endmacro %}
