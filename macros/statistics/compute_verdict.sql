{# The result of the test of regret_diff whose p-value is `p`, from the side of the minuend. #}
{% macro compute_verdict(p) -%}
    case
        when {{ p }} <= 0.05 then if(regret_diff < 0, 'better', 'worse')
        when {{ p }} is not null then 'unclear'
        else 'untested'
    end
{%- endmacro %}
