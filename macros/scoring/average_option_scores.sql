{#
    An answer's score is the mean score of its actions. With no picks it is the mean of all: a random pick.
    The single pick is a separate case only because it is faster.
#}
{% macro average_option_scores(measure, picks) -%}
    case
        when len({{ picks }}) = 1 then {{ measure }}_list[{{ picks }}[1]]
        else list_avg(coalesce(list_select({{ measure }}_list, {{ picks }}), {{ measure }}_list))
    end
{%- endmacro %}
