{#
    The two-sided tail of Student's t, from the continued fraction of the incomplete beta function.
    The branch on `is_tail` avoids cancellation in small results. A one-element list_transform binds a variable.
#}
{% macro compute_t_tail(t, df) -%}
    list_transform(
        list_transform(
            [{'t2': pow({{ t }}, 2), 'v': ({{ df }})::double}],
            lambda input: {
                'is_tail': input.t2 > 3 * input.v / (input.v + 2),
                'x': if(input.t2 > 3 * input.v / (input.v + 2), input.v, input.t2) / (input.v + input.t2),
                'a': if(input.t2 > 3 * input.v / (input.v + 2), input.v / 2, 0.5),
                'a_plus_b': (input.v + 1) / 2,
                'factor': exp(
                    lgamma((input.v + 1) / 2) - lgamma(input.v / 2) - lgamma(0.5)
                    - input.v / 2 * ln(1 + input.t2 / input.v)
                ) * sqrt(input.t2 / (input.v + input.t2))
            }
        ),
        lambda beta: if(beta.is_tail, 0, 1) + if(beta.is_tail, 1, -1) * beta.factor / beta.a / list_reduce(
            list_transform(range(99, 0, -1), lambda k: beta.x / ((beta.a + k - 1) * (beta.a + k)) * if(
                k % 2 = 0,
                (k // 2) * (beta.a_plus_b - beta.a - k // 2),
                -(beta.a + k // 2) * (beta.a_plus_b + k // 2)
            )),
            lambda fraction, term: 1 + term / fraction,
            1::double
        )
    )[1]
{%- endmacro %}
