{# Marks a test as one that sportsd_warn_only may lower to a warning. #}
{% macro allow_severity_override() %}
    {% do config(tags=['severity_override']) %}
{% endmacro %}

{# Overrides dbt's macro. dbt fixes `severity` while it parses, before the remembered settings are known. #}
{% macro get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) %}
    {% set is_warn_only = 'severity_override' in model.tags and model.name in get_settings().warn_only %}
    {# Under `dbt build --empty` every table is empty, which is no error in the data. #}
    {% set can_fail = not (is_warn_only or invocation_args_dict.get('empty')) %}
    {{ dbt.get_test_sql(main_sql, fail_calc, warn_if, error_if if can_fail else '< 0', limit) }}
{% endmacro %}
