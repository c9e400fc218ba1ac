{# The consumer's own naming, which must apply to its models and not to sportsd's. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ target.schema }}{{ '_own_' ~ custom_schema_name if custom_schema_name }}
{%- endmacro %}
