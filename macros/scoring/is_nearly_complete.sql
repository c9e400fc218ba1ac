{# Whether `count` events are at least 95% of `total`. A run with fewer is partial, and is scored on those only. #}
{% macro is_nearly_complete(count, total) -%}
    {{ count }} * 20 >= {{ total }} * 19
{%- endmacro %}
