{#
    Spearman's rho and Kendall's tau-b of each pair (x, y) of list columns, over the indices where both have a value.
    Rho is the cosine of their centred midranks, and tau-b that of their pair signs. A constant side gives NULL.

    A list with no NULL is prepared once, whichever pairs it is in. Those in `prepared` have been through
    add_pair_signs already. Only a pair with a NULL in it is prepared again, on its shared indices.

    Input:  the lists in `pairs`, all of one length
    Output: the input, and <x>_<y>_spearman and <x>_<y>_kendall for each pair
#}
{% macro correlate_ranks(rows, pairs, prepared=[]) %}
    {%- set lists = {} %}
    {%- for pair in pairs %}
        {%- for own, other in [pair, pair | reverse | list] %}
            {%- if own not in prepared %}
                {%- do lists.update({own: 'case when not ' ~ own ~ '_has_null then ' ~ own ~ ' end'}) %}
            {%- endif %}
            {%- set shared_values %}
                case when {{ own }}_has_null or {{ other }}_has_null
                    then list_filter({{ own }}, lambda value, i: value + {{ other }}[i] is not null)
                end
            {%- endset %}
            {%- do lists.update({own ~ '_with_' ~ other: shared_values}) %}
        {%- endfor %}
    {%- endfor %}
    with flagged as (
        select
            *,
            {% for name in pairs | sum(start=[]) | unique -%}
                {{ 'false' if name in prepared else 'list_count(' ~ name ~ ') < len(' ~ name ~ ')' }} as {{ name }}_has_null,
            {% endfor %}
        from {{ rows }}
    ),

    correlated as (
        select
            *,
            {% for x, y in pairs -%}
                {%- for name, part in [('spearman', 'ranks'), ('kendall', 'signs')] %}
                    nullif(coalesce(
                        list_cosine_similarity({{ x }}_{{ part }}, {{ y }}_{{ part }}),
                        list_cosine_similarity({{ x }}_with_{{ y }}_{{ part }}, {{ y }}_with_{{ x }}_{{ part }})
                    ), 'nan') as {{ x }}_{{ y }}_{{ name }},
                {%- endfor %}
            {%- endfor %}
        from ({{ add_pair_signs('flagged', lists) }})
    )

    -- unnest() stops DuckDB from inlining these expressions, once per use, into an aggregate that reads them.
    select *, unnest([true]) as is_computed from correlated
{% endmacro %}
