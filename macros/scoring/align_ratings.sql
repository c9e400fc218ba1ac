{# From the columns `actions`, `labels` and `numbers`: the rating of each of an event's options, or NULL. #}
{% macro align_ratings() -%}
    list_transform(actions, lambda action: numbers[list_position(labels, action)])
{%- endmacro %}
