{#
    The value that Student's t with the column `df` degrees of freedom exceeds with probability `tail`.
    Newton's method from 0: the divisor is the density. The tail is convex, so no step overshoots.
#}
{% macro compute_t_quantile(tail) -%}
    list_reduce(
        range(15)::double[],
        lambda t, step: t + ({{ compute_t_tail('t', 'df') }} / 2 - {{ tail }}) / exp(
            lgamma((df + 1) / 2) - lgamma(df / 2) - ln(df * pi()) / 2 - (df + 1) / 2 * ln(1 + pow(t, 2) / df)
        ),
        0::double
    )
{%- endmacro %}
