{# dbt applies this to the package's own nodes only, so a project that imports it keeps its own naming. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {%- if custom_schema_name == 'internal' -%}
        sportsd_internal
    {%- elif custom_schema_name == 'public' -%}
        {{ target.schema if project_name == 'sportsd' else 'sportsd' }}
    {%- else -%}
        {{ custom_schema_name or target.schema }}
    {%- endif -%}
{%- endmacro %}
