{#
    A project that imports this one may have its own `options` or `metrics`, and dbt would hand us that one.
    A Python model looks its refs up by the arguments that it wrote, so those stay as they are.
#}
{% macro ref() %}
    {% set package = [] if model.language == 'python' else ['sportsd'] %}
    {% do return(builtins.ref(*(package + varargs | list)[-2:], **kwargs)) %}
{% endmacro %}
