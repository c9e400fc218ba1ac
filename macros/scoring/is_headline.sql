{# The headline probe, then the ones that a run falls back on. #}
{% macro get_probe_order() %}
    {% set ordered = fetch_value(
        "select string_agg(probe, ',' order by probe <> " ~ sql_string(get_settings().probe) ~ ', fallback_order) from '
        ~ ref('probes'),
        ref('probes')
    ) %}
    {% do return(ordered.split(',') if ordered else list_rated_probes()) %}
{% endmacro %}

{# Whether a row's probe is the first of get_probe_order() in its partition, stray probes aside. #}
{% macro is_headline(partition, is_stray='false::boolean') -%}
    not {{ is_stray }} and probe = first_value(probe) over (
        partition by {{ partition }} order by {{ is_stray }}, list_position({{ get_probe_order() }}, probe)
    )
{%- endmacro %}
