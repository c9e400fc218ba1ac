{#
    Puts an entry's probes side by side. It collects a list, since any_value() is twice as slow on a list column.

    Input:  the rated probes of int_answers
    Output: run_id, event_id, and for each rated probe <probe> (its by_option), <probe>_is_order and
            <probe>_has_non_number
#}
{% macro pivot_ratings(answers) %}
    with collected as (
        select
            run_id,
            event_id,
            list({
                'probe_index': list_position({{ list_rated_probes() }}, probe),
                'by_option': by_option,
                'is_order': shape = 'order',
                'has_non_number': has_non_number
            }) as probes
        from {{ answers }}
        group by run_id, event_id
    ),

    indexed as (
        select *, list_transform(probes, lambda item: item.probe_index) as probe_indices from collected
    )

    select
        run_id,
        event_id,
        {% for probe in list_rated_probes() -%}
            {%- set item = 'probes[list_position(probe_indices, ' ~ loop.index ~ ')]' %}
            {{ item }}.by_option as {{ probe }},
            {{ item }}.is_order as {{ probe }}_is_order,
            {{ item }}.has_non_number as {{ probe }}_has_non_number,
        {% endfor %}
    from indexed
{% endmacro %}
