{#
    The two-sided p-value of the column `name` against 0, from `se` or else `<name>_se`.
    With a standard error of 0, it is 1 for a mean of 0 and otherwise NULL.
#}
{% macro compute_p_value(name, df='n_games - 1', se=none) -%}
    {%- set se = se or name ~ '_se' -%}
    case
        when {{ se }} > 0 then {{ compute_t_tail(name ~ ' / ' ~ se, df) }}
        when {{ se }} = 0 and {{ name }} = 0 then 1
    end
{%- endmacro %}

{# Selects p_value, has_zero_variance, and mde: the effect detected with 80% power. It reads int_t_quantiles' columns. #}
{% macro compute_t_test(name, df='n_games - 1') -%}
    {{ compute_p_value(name, df) }} as p_value,
    (t_975 + t_80) * nullif({{ name }}_se, 0) as mde,
    coalesce({{ name }}_se = 0, false) as has_zero_variance
{%- endmacro %}
