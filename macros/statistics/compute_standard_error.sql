{#
    The standard error of a mean, clustered by game: sqrt(G / (G - 1) * sum(residual^2)) / n. NULL when G < 2.
    A game's residual is its sum minus its event count times the mean. `residual_norm` is sqrt(sum(residual^2)).
#}
{% macro compute_standard_error(residual_norm, n_games, n_events, scale) -%}
    case when {{ n_games }} > 1 then {{ snap_to_zero(residual_norm, n_events ~ ' * ' ~ scale) }}
        * sqrt({{ n_games }} / ({{ n_games }} - 1)) / {{ n_events }}
    end
{%- endmacro %}
