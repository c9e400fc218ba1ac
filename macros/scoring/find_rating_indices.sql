{# From the columns `actions` and `labels`: for each of an event's options, the index of its rating, or NULL. #}
{% macro find_rating_indices() -%}
    list_transform(actions, lambda action: list_position(labels, action))
{%- endmacro %}
