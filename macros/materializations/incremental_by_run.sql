{#
    A table that is loaded run by run, in batches that bound memory. The model filters on in_batch().

    A run's id covers the content of its files. <table>__loaded records the runs that the table holds, each with a
    fingerprint of everything else that its rows depend on. So only new runs are computed, the table equals a fresh
    one, and rows that were made from a stale or deselected parent are replaced once that parent changes.

    meta: `stream` names the reader's stream that the model selects from, and `files` is the condition on the files
    that it reads. `batch_bytes` is the size of the files behind one batch, which the var `max_batch_bytes` can
    lower. `column_definitions` replaces the inferred ones.
#}
{% materialization incremental_by_run, adapter='duckdb' %}
    {% set table, meta = this.incorporate(type='table'), config.get('meta', {}) %}
    {% set loaded = this.incorporate(path={'identifier': this.identifier ~ '__loaded'}) %}
    {% set files = this.incorporate(path={'identifier': 'stg_sportsd__response_files'}) %}
    {% set runs %}
        {% if meta.stream %}
            (
                select run_id, sum(n_bytes) as n_bytes from {{ files }}
                where ({{ meta.files }}) and run_id is not null
                group by run_id
            )
        {% else %}
            {{ this.incorporate(path={'identifier': 'int_runs'}) }}
        {% endif %}
    {% endset %}

    {% set batch_bytes = [meta.get('batch_bytes', 48000000), var('max_batch_bytes', 10 ** 12)] | min %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and existing.type != 'table' %}{% do adapter.drop_relation(existing) %}{% endif %}

    {% set plan %}
        {{ limit_memory(files) if meta.stream }}
        create or replace temporary table current_runs as {{ fingerprint_runs(runs, files) }};
        {% set keeps_rows = existing and existing.type == 'table' and not should_full_refresh() %}
        create {{ 'table if not exists' if keeps_rows else 'or replace table' }} {{ loaded }} (
            run_id ubigint, fingerprint varchar
        );

        with stale as (from {{ loaded }} anti join current_runs using (run_id, fingerprint)),

        pending as (
            select run_id, sum(n_bytes) over (order by run_id) // {{ batch_bytes }} as batch
            from current_runs anti join {{ loaded }} using (run_id, fingerprint)
        )

        select
            (select count(*) from {{ loaded }}) = (select count(*) from stale),
            (select {{ aggregate_run_filter() }} from stale),
            (select to_json(list(filter)) from (select {{ aggregate_run_filter() }} as filter from pending group by batch))
    {% endset %}
    {% set is_new, stale_filter, batch_filters = run_query(plan)[0] %}
    {% if stale_filter %}
        {% call statement('delete') %}
            delete from {{ loaded }} where {{ stale_filter }};
            {% if not is_new %}delete from {{ table }} where {{ stale_filter }};{% endif %}
        {% endcall %}
    {% endif %}

    {% for condition in fromjson(batch_filters or 'null') or (['false'] if is_new else []) %}
        {% if meta.stream %}
            {% call statement('stream', language='python') %}
                {{- register_stream(meta.stream, files, '(' ~ meta.files ~ ') and ' ~ condition) }}
            {% endcall %}
        {% endif %}
        {% call statement('main') %}
            {% if not (is_new and loop.first) %}
                insert into {{ table }}
            {% elif meta.column_definitions %}
                create or replace table {{ table }} ({{ meta.column_definitions }});
                insert into {{ table }}
            {% else %}
                create or replace table {{ table }} as
            {% endif %}
            {{ sql.replace(in_batch(), condition) }};
            insert into {{ loaded }} select run_id, fingerprint from current_runs where {{ condition }};
            {{ 'drop view sportsd_stream;' if meta.stream }}
        {% endcall %}
        {% do adapter.commit() %}
    {% else %}
        {% do adapter.commit() %}
        {% do store_raw_result('main', message='UP TO DATE', code='OK', rows_affected=0) %}
    {% endfor %}
    {% do return({'relations': [table]}) %}
{% endmaterialization %}

{# The range lets DuckDB skip the row groups of other runs. #}
{% macro aggregate_run_filter() -%}
    'run_id between ' || min(run_id) || '::ubigint and ' || max(run_id) || '::ubigint and run_id in ('
    || string_agg(run_id || '::ubigint', ', ') || ')'
{%- endmacro %}
