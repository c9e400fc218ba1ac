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
    {% set runs = this.incorporate(path={'identifier': 'int_runs'}) %}

    {% call statement('prepare') %}
        create or replace temporary table current_runs as {{ fingerprint_runs(runs) }};
        create table if not exists {{ loaded }} (run_id ubigint, fingerprint varchar);
        delete from {{ loaded }}
        where (run_id, fingerprint) not in (select (run_id, fingerprint) from current_runs)
            or {{ should_full_refresh() or load_cached_relation(this) is none }};
    {% endcall %}

    {% set is_new = fetch_value('select count(*) = 0 from ' ~ loaded) %}
    {% if not is_new %}
        {% do run_query('delete from ' ~ table ~ ' where run_id not in (select run_id from ' ~ loaded ~ ')') %}
    {% endif %}

    {% set reads_files = config.get('meta', {}).get('reads_files') %}
    {% set controls_optimizers = is_root_project() and reads_files %}
    {# With its join order fixed, a file reader streams. Any other query holds its whole batch in memory. #}
    {% set batch_bytes = 400000000 if controls_optimizers else 48000000 %}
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
        {% call statement('main') %}
            {% if reads_files %}
                -- A variable, because the arguments of a file reader must be constants.
                -- In run_id order, so that a query for one run skips most row groups.
                set variable sportsd_batch = (
                    select list({{ escape_glob('path') }} order by run_id) from {{ files }} where {{ condition }}
                );
            {% endif %}
            -- DuckDB counts a file as one row, and would build its hash tables on the responses.
            {{ "set disabled_optimizers = 'build_side_probe_side,join_order';" if controls_optimizers }}
            {{ 'create or replace table ' ~ table ~ ' as' if is_new and loop.first else 'insert into ' ~ table }}
            {{ sql.replace(in_batch(), condition) }};
            insert into {{ loaded }} select run_id, fingerprint from current_runs where {{ condition }};
            reset variable sportsd_batch;
            {{ 'reset disabled_optimizers;' if controls_optimizers }}
        {% endcall %}
        {% do adapter.commit() %}
    {% else %}
        {% do adapter.commit() %}
        {% do store_raw_result('main', message='UP TO DATE', code='OK', rows_affected=0) %}
    {% endfor %}
    {% do return({'relations': [table]}) %}
{% endmaterialization %}

{# Stands for the runs being loaded. Anywhere else, as in `dbt show`, it is every run. #}
{% macro in_batch() -%}
    {%- do ref('int_runs') if not execute -%}
    /* batch */ true
{%- endmacro %}

{#
    The runs that every incremental parent holds, as (run_id, n_bytes, fingerprint). The fingerprint hashes the
    model's SQL and what the database holds now for each parent: a table's rows, or a definition and its parents.
#}
{% macro fingerprint_runs(runs) %}
    {% set parents = {} %}
    {% for id in model.depends_on.nodes recursive %}
        {% set node = graph.nodes.get(id) %}
        {% if node and node.name not in ('int_runs', 'stg_sportsd__response_files') %}
            {% do parents.update({node.name: node}) %}
            {% if node.config.materialized not in ('table', 'seed', 'incremental_by_run') %}
                {{ loop(node.depends_on.nodes) }}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% set nodes = parents | dictsort | map('last') | list %}
    {% set incremental = nodes | selectattr('config.materialized', 'eq', 'incremental_by_run') | list %}

    select runs.run_id, runs.n_bytes, md5(concat_ws(
        ',',
        '{{ local_md5(sql) }}',
        {% for node in nodes -%}
            {% if node in incremental -%}
                {{ node.name }}.fingerprint
            {%- elif node.config.materialized in ('table', 'seed') -%}
                (select sum(hash(parent)) from {{ node.relation_name }} as parent)
            {%- elif node.config.materialized == 'view' -%}
                (select md5(string_agg(sql)) from duckdb_views() where view_name = '{{ node.name }}')
            {%- else -%}
                '{{ node.checksum.checksum }}'
            {%- endif %},
        {% endfor -%}
        '{{ local_md5(sportsd.values() | map(attribute='macro.macro_sql') | sort | join) }}'
    )) as fingerprint
    from {{ runs }} as runs
    {% for node in incremental -%}
        inner join {{ this.incorporate(path={'identifier': node.name ~ '__loaded'}) }} as {{ node.name }} using (run_id)
    {% endfor %}
{% endmacro %}
