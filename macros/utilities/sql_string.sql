{% macro sql_string(text) -%}
    '{{ (text | string).replace("'", "''") }}'
{%- endmacro %}

{# SQL for a list of text, from its JSON. One literal parses far faster than thousands. #}
{% macro string_list(json_text) -%}
    json_extract_string({{ sql_string(json_text or '[]') }}, '$[*]')
{%- endmacro %}
