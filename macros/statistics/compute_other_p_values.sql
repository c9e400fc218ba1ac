{#
    Selects skill_p_value and accuracy_p_value, whose degrees of freedom are `df`, with @ for the measure.
    `chance_accuracy` is the accuracy of `random` if that is one side, and otherwise NULL, which sets no floor.
#}
{% macro compute_other_p_values(df, chance_accuracy) -%}
    {%- set chance_variance = chance_accuracy ~ ' * (1 - ' ~ chance_accuracy ~ ')' -%}
    {%- set accuracy_se = apply_chance_floor('accuracy_diff_se', chance_variance, 'n_events') -%}
    {{ compute_p_value('skill_diff', df | replace('@', 'skill')) }} as skill_p_value,
    {{ compute_p_value('accuracy_diff', df | replace('@', 'accuracy'), se=accuracy_se) }} as accuracy_p_value
{%- endmacro %}
