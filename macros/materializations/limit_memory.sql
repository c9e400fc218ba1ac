{#
    DuckDB would fill most of the machine's memory with cached pages. Loads run in batches and need far less:
    some for each thread, and enough to parse the largest file. An importing project keeps its own setting.
#}
{% macro limit_memory(files) %}
    {% set required_memory %}
        select least(
            parse_formatted_bytes(current_setting('memory_limit')),
            greatest(600000000, 300000000 * current_setting('threads'), 120 * max(n_bytes))
        ) || 'B'
        from {{ files }}
        where role = 'response'
    {% endset %}
    {% if is_root_project() or get_settings().memory_limit %}
        set memory_limit = {{ sql_string(get_settings().memory_limit or fetch_value(required_memory)) }};
    {% endif %}
{% endmacro %}
