{# Stands for the runs being loaded. Anywhere else, as in `dbt show`, it is every run. #}
{% macro in_batch() -%}
    {%- do ref('int_runs') if not execute -%}
    /* batch */ true
{%- endmacro %}
