{# Whether a row's probe is the one that its `partition` is ranked by: the setting, or else the first that it has. #}
{% macro is_headline(partition, is_sparse='false::boolean') -%}
    not {{ is_sparse }} and probe = first_value(probe) over (
        partition by {{ partition }}
        order by
            {{ is_sparse }},
            probe <> {{ sql_string(get_settings().probe) }},
            list_position({{ list_rated_probes() + ['choice'] }}, probe)
    )
{%- endmacro %}
