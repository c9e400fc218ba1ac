{# The share of an answer that falls on the option at `position`. With no picks it is a random pick's share. #}
{% macro compute_pick_share(position, picks, n_options) -%}
    coalesce(list_contains({{ picks }}, {{ position }})::double / len({{ picks }}), 1 / {{ n_options }})
{%- endmacro %}
