{#
    A table that is loaded run by run, in batches that bound memory. The model filters on in_batch().

    A run's id covers the content of its files. <table>__loaded records the runs that the table holds, each with a
    fingerprint of everything else that its rows depend on. So only new runs are computed, the table equals a fresh
    one, and rows that were made from a stale or deselected parent are replaced once that parent changes.
#}
{% materialization incremental_by_run, adapter='duckdb' %}
    {% set table = this.incorporate(type='table') %}
    {% set loaded = this.incorporate(path={'identifier': this.identifier ~ '__loaded'}) %}
    {% set files = this.incorporate(path={'identifier': 'stg_sportsd__response_files'}) %}
    {% set stream = config.get('meta', {}).get('stream') %}
    {% set runs %}
        {% if stream %}
            (
                select run_id, sum(n_bytes) as n_bytes from {{ files }}
                where role in ('response', '{{ stream }}') and run_id is not null
                group by run_id
            )
        {% else %}
            {{ this.incorporate(path={'identifier': 'int_runs'}) }}
        {% endif %}
    {% endset %}

    {% call statement('prepare') %}
        create or replace temporary table current_runs as {{ fingerprint_runs(runs, files) }};
        create table if not exists {{ loaded }} (run_id ubigint, fingerprint varchar);
        delete from {{ loaded }}
        where (run_id, fingerprint) not in (select (run_id, fingerprint) from current_runs)
            or {{ should_full_refresh() or load_cached_relation(this) is none }};
    {% endcall %}

    {% set is_new = fetch_value('select count(*) = 0 from ' ~ loaded) %}
    {% if not is_new %}
        {% do run_query('delete from ' ~ table ~ ' where run_id not in (select run_id from ' ~ loaded ~ ')') %}
    {% endif %}

    {# Documents are parsed a few at a time, into small rows. Any other query may hold its whole batch in memory. #}
    {% set batch_bytes = var('batch_bytes', 400000000 if stream == 'documents' else 48000000) %}
    {% set batches %}
        with pending as (
            select run_id, sum(n_bytes) over (order by run_id) // {{ batch_bytes }} as batch
            from current_runs anti join {{ loaded }} using (run_id)
        )

        select
            'run_id between ' || min(run_id) || '::ubigint and ' || max(run_id) || '::ubigint and run_id in ('
            || string_agg(run_id || '::ubigint', ', ') || ')'
        from pending
        group by batch
    {% endset %}

    {% for (condition,) in run_query(batches) or ([('false',)] if is_new else []) %}
        {% if stream %}
            {% call statement('stream', language='python') %}
                {{- register_stream(stream, files, condition) }}
            {% endcall %}
        {% endif %}
        {% call statement('main') %}
            {% set columns = config.get('meta', {}).get('column_definitions') %}
            {% if not (is_new and loop.first) %}
                insert into {{ table }}
            {% elif columns %}
                create or replace table {{ table }} ({{ columns }});
                insert into {{ table }}
            {% else %}
                create or replace table {{ table }} as
            {% endif %}
            {{ sql.replace(in_batch(), condition) }};
            insert into {{ loaded }} select run_id, fingerprint from current_runs where {{ condition }};
            {{ 'drop view sportsd_stream;' if stream }}
        {% endcall %}
        {% do adapter.commit() %}
    {% else %}
        {% do adapter.commit() %}
        {% do store_raw_result('main', message='UP TO DATE', code='OK', rows_affected=0) %}
    {% endfor %}
    {% do return({'relations': [table]}) %}
{% endmaterialization %}
