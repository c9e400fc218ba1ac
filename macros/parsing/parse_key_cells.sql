{% macro parse_boolean(text) -%}
    try_cast(regexp_replace({{ text }}, '[.,]0$', '') as boolean)
{%- endmacro %}

{% macro parse_action_type(text) -%}
    case when regexp_matches({{ text }}, 'shot|shoot', 'i') then 'shot' when {{ text }} is not null then 'pass' end
{%- endmacro %}
