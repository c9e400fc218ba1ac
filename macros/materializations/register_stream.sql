{#
    A dbt-duckdb Python job that makes `sportsd_stream` read the files that meet `condition`, one for each run and
    split. A replies file takes precedence over the response file.
#}
{% macro register_stream(stream, files, condition) %}
    {%- set query %}
        select run_id, name, split, path, role, content_hash
        from {{ files }}
        where {{ condition }}
        qualify row_number() over (partition by run_id, split order by role = 'response', file) = 1
        -- So that a query for one run skips most row groups.
        order by run_id
    {%- endset -%}
from sportsd.pipeline.streams import register_stream

dbtObj = materialize = lambda *arguments: None
model = lambda dbt, session: register_stream(session, '{{ stream }}', {{ tojson(query) }})
{% endmacro %}
