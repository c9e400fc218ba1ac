{#
    Means over events with standard errors clustered by game, for each group of `keys`. Every other step calls this.

    `estimates` maps each name to an aggregate for the magnitude of its values, such as 'max(regret_scale)' or '1'.
    `references` get a mean and no error. The body of a Jinja call block selects further aggregates over the games.

    Input:  one row per `keys` and game, with game_id, n_events and <name>_sum, which is NULL if n_events is 0
    Output: `keys`, n_events, n_games, <name>; for `estimates` also <name>_se and <name>_residuals, a list in the
            order of the list game_ids
#}
{% macro estimate_clustered_means(games, keys, estimates, references=[]) %}
    with totals as (
        select
            {{ keys }},
            sum(games.n_events)::bigint as n_events,
            count(nullif(games.n_events, 0)) as n_games,
            {{ caller() if caller }}
            {% for name in estimates | list + references -%}
                fsum({{ name }}_sum) / sum(games.n_events::double) as {{ name }},
            {% endfor -%}
            {% for name, scale in estimates.items() -%}
                {{ scale }} as {{ name }}_magnitude,
            {% endfor -%}
            list({
                'game_id': game_id,
                'n_events': games.n_events::double
                {%- for name in estimates %}, '{{ name }}': {{ name }}_sum{% endfor %}
            }) as game_sums
        from {{ games }} as games
        group by {{ keys }}
    ),

    residuals as (
        select
            * exclude (game_sums),
            list_transform(game_sums, lambda game: game.game_id) as game_ids,
            -- No CASE here: DuckDB's list_dot_product rejects a column of lists in which CASE has put a NULL.
            {% for name in estimates -%}
                list_transform(game_sums, lambda game: coalesce(game.{{ name }} - game.n_events * {{ name }}, 0))
                    as {{ name }}_residuals,
            {% endfor %}
        from totals
    )

    select
        * exclude ({{ estimates | join('_magnitude, ') }}_magnitude) replace (
            {% for name in estimates -%}
                {{ snap_to_zero(name, name ~ '_magnitude') }} as {{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        ),
        {% for name in estimates -%}
            {%- set norm = 'sqrt(list_dot_product(' ~ name ~ '_residuals, ' ~ name ~ '_residuals))' -%}
            case when {{ name }} is not null
                then {{ compute_standard_error(norm, 'n_games', 'n_events', name ~ '_magnitude') }}
            end as {{ name }}_se,
        {% endfor %}
    from residuals
{% endmacro %}
