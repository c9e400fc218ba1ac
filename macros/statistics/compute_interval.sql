{#
    Selects `<name>_low` and `<name>_high`: the 95% interval from `<name>`, `<name>_se` and the t quantile `t`.
    The interval is clipped to the range of a measure that is listed here. A difference is never listed.
#}
{% macro compute_interval(name, t='t_975') -%}
    {%- set share, non_negative, correlation = (0, 1), (0, none), (-1, 1) -%}
    {%- set minimum, maximum = {
        'accuracy': share, 'agreement': share, 'copy_rate': share, 'same_top_rate': share, 'shot_rate': share,
        'regret': non_negative, 'expected_regret': non_negative,
        'wrong_shot': non_negative, 'wrong_pass': non_negative, 'wrong_teammate': non_negative,
        'spearman': correlation, 'kendall': correlation, 'product_spearman': correlation,
        'skill': (none, 1), 'brier': (0, 2),
    }.get(name, (none, none)) -%}
    {%- for suffix, sign, clip, bound in [('low', '-', 'greatest', minimum), ('high', '+', 'least', maximum)] %}
        {%- set limit = name ~ sign ~ t ~ ' * ' ~ name ~ '_se' %}
        case when {{ name }}_se > 0 then {{ limit if bound is none else clip ~ '(' ~ limit ~ ', ' ~ bound ~ ')' }} end
            as {{ name }}_{{ suffix }}{{ ',' if loop.first }}
    {%- endfor %}
{%- endmacro %}
