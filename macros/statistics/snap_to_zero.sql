{# 0 for a `value` that is within floating-point error of 0. `scale` is the magnitude of the terms behind it. #}
{% macro snap_to_zero(value, scale) -%}
    if(abs({{ value }}) <= {{ get_regret_tolerance() }} * {{ scale }}, 0, {{ value }})
{%- endmacro %}
