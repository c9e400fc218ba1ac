{# A project that imports this one may have its own `options` or `metrics`, and dbt would hand us that one. #}
{% macro ref() %}
    {% do return(builtins.ref(*(['sportsd'] + varargs | list)[-2:], **kwargs)) %}
{% endmacro %}
