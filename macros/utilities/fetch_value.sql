{# The one value that a query returns. It is none while dbt parses. #}
{% macro fetch_value(query) %}
    {% do return(run_query(query)[0][0] if execute else none) %}
{% endmacro %}
