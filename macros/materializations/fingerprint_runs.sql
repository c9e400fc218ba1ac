{#
    The (run_id, n_bytes, fingerprint) of each row of `runs`. The fingerprint hashes the
    model's SQL and what the database holds now for each parent: a table's rows, or a definition and its parents.
    A model that reads files also depends on the reader's source.
#}
{% macro fingerprint_runs(runs, files) %}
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
        (select min(reader_hash) from {{ files }} where {{ 'stream' in config.get('meta', {}) }})
    )) as fingerprint
    from {{ runs }} as runs
    {% for node in incremental -%}
        left join {{ this.incorporate(path={'identifier': node.name ~ '__loaded'}) }} as {{ node.name }} using (run_id)
    {% endfor %}
{% endmacro %}
