{#
    An aggregate over the runs behind one result: sentences on what the result omits, or NULL.

    Input: the columns of int_checkpoints, is_partial
#}
{% macro describe_repeats() -%}
    nullif(concat_ws(
        ' ',
        case when count(*) < any_value(n_all_repeats) then concat(
            'Has ', count(*), ' of ', any_value(n_all_repeats), ' repeats',
            ': omits repeat_index ' || nullif(array_to_string(list_sort(
                list_filter(any_value(all_repeat_indexes), lambda index: not list_contains(list(repeat_index), index))
            ), ', '), ''),
            '.'
        ) end,
        case when bool_or(is_partial) and count(*) > 1
            then 'Has partial repeats: ' || string_agg(if(is_partial, contestant, null), ', ' order by contestant) || '.'
        end,
        nullif(any_value(checkpoint_note), '')
    ), '')
{%- endmacro %}
