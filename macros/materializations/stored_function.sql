{#
    A table function stored in the warehouse. `meta.parameters` is its signature. dbt-duckdb's table_function would
    keep the working database's name in the body, and cannot store the description.
#}
{% materialization stored_function, adapter='duckdb' %}
    {# The catalog is named after the file, and the published file has another name. #}
    {% set body = sql.replace(adapter.quote(this.database) ~ '.', '') if is_root_project() else sql %}
    {% call statement('main') %}
        create or replace macro {{ this }}({{ config.get('meta').parameters }}) as table (
            {{ body }}
        );
        comment on macro table {{ this }} is {{ sql_string(model.description) }};
    {% endcall %}
    {% do adapter.commit() %}
    {% do return({'relations': []}) %}
{% endmaterialization %}
