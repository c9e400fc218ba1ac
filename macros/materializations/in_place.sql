{#
    Tables and views in one statement. dbt's materializations build under a temporary name and rename it, to
    protect readers, which costs a third of a small build. The working database has no readers. A model with hooks,
    indexes or constraints uses dbt's, and so does every model when another project imports this one.
#}
{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% if model.language == 'python' %}
        {# dbt runs Python only from the materialization itself, so this one cannot delegate. #}
        {% do adapter.drop_relation(load_cached_relation(this)) if load_cached_relation(this) %}
        {{ run_hooks(pre_hooks) }}
        {% call statement('main', language='python') %}
            {{- compiled_code }}

def materialize(rows, connection):
    connection.register('sportsd_model_rows', rows)
    connection.execute({{ tojson('create table ' ~ this ~ ' as from sportsd_model_rows') }})
    connection.unregister('sportsd_model_rows')
        {% endcall %}
        {{ run_hooks(post_hooks) }}
        {% do adapter.commit() %}
        {% do return({'relations': [this.incorporate(type='table')]}) %}
    {% endif %}
    {% do return(replace_in_place('table') if can_replace_in_place('table') else dbt.materialization_table_duckdb()) %}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {% do return(replace_in_place('view') if can_replace_in_place('view') else dbt.materialization_view_duckdb()) %}
{% endmaterialization %}

{% macro can_replace_in_place(type) %}
    {% set existing = load_cached_relation(this) %}
    {% set has_extras = pre_hooks or post_hooks or config.get('indexes') or model.get('constraints')
        or model.columns.values() | selectattr('constraints') | list %}
    {% do return(not has_extras and (existing is none or existing.type == type)) %}
{% endmacro %}

{% macro replace_in_place(type) %}
    {# A build that omits the grain tests omits the marts' contracts too. Both check SQL, not the user's data. #}
    {% set skips_contract = 'tag:grain' in invocation_args_dict.get('exclude', []) and model.path.startswith('marts') %}
    {% if config.get('contract').enforced and not skips_contract %}{% do get_assert_columns_equivalent(sql) %}{% endif %}
    {% call statement('main') %}
        create or replace {{ type }} {{ this }} as (
            {{ sql }}
        );
        {% if config.persist_relation_docs() %}
            comment on {{ type }} {{ this }} is {{ sql_string(model.description) }};
        {% endif %}
        {% for name, column in model.columns.items() if config.persist_column_docs() %}
            comment on column {{ this }}.{{ adapter.quote(name) }} is {{ sql_string(column.description) }};
        {% endfor %}
    {% endcall %}
    {% do adapter.commit() %}
    {% do return({'relations': [this.incorporate(type=type)]}) %}
{% endmacro %}
