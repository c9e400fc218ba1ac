{#
    A number as people type it, or NULL: 0.7, "0,7", "70%", "7/10", "−0.7", "~0.7", "1,200.5" or "2nd".
    A lone comma is a decimal comma. The plain cast comes first because it is far cheaper.
#}
{% macro parse_number(text) -%}
    coalesce(try_cast({{ text }} as double), list_transform(
        [regexp_extract(
            translate({{ text }}, '−–' || chr(160) || chr(8239) || '*~≈$ ', '--'),
            '^([-+]?[\d.,]*\d(?:[eE][-+]?\d+)?)(?:(%)|/(\d+)|st|nd|rd|th)?\.?$', ['digits', 'percent', 'divisor']
        )],
        lambda part: try_cast(
            replace(part.digits, ',', if(regexp_matches(part.digits, ',\d{3}\.'), '', '.'))
            || if(part.percent = '', '', 'e-2') as double
        ) / nullif(coalesce(try_cast(part.divisor as double), 1), 0)
    )[1])
{%- endmacro %}
