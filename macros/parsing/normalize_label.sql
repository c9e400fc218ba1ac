{# The form in which labels are compared: " pass to a", "(A)" and "**A**" are A, and "shot" is SHOOT. #}
{% macro normalize_label(text) -%}
    regexp_replace(
        regexp_replace(
            upper(nfc_normalize({{ text }})),
            '^[\s\pZ*_`"''(\[]*(?:(?:ANSWER|CHOICE):[\s*(]*)?' ||
            '(?:(?:OPTION|PASS(?:[ _]TO)?(?: TEAMMATE)?)[ _][\s*(]*)?' ||
            '|[\s\pZ*_`"'')\].,;:!]+$', '', 'g'
        ),
        '^SHOT$', 'SHOOT'
    )
{%- endmacro %}
