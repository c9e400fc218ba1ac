{#
    The standard error `se` of a share that is tested against chance, raised to its value under chance. A rare outcome
    that never occurs has almost no sample variance, and would get a vanishing p-value.
    `mean_variance` is the mean over the `n_events` of c * (1 - c), where c is an event's chance.
#}
{% macro apply_chance_floor(se, mean_variance, n_events) -%}
    case when {{ se }} is not null then greatest({{ se }}, sqrt(({{ mean_variance }}) / {{ n_events }})) end
{%- endmacro %}
