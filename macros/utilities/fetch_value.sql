{# The one value that a query returns. It is none while dbt parses, or until the `source` that it reads is built. #}
{% macro fetch_value(query, source=none) %}
    {% do return(run_query(query)[0][0] if can_query(source) else none) %}
{% endmacro %}

{# `dbt compile` and `dbt docs generate` may come before any build. #}
{% macro can_query(source) %}
    {% do return(execute and (source is none or flags.WHICH in ('build', 'run') or load_cached_relation(source))) %}
{% endmacro %}
