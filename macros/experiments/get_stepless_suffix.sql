{# Ends the name of the experiment that holds the runs with no step, of an experiment whose other runs have one. #}
{% macro get_stepless_suffix() -%}
    ' (no step)'
{%- endmacro %}
