{#
    The share that each model answered of the events that it was meant to cover.
    A run record selects events by its `limit` or `subset`. A record without those fields is assumed to be of a
    selection, and so are runs with no record that are partial on the same events.

    Input:  `metrics` has one row of that mart per contestant and split; `splits` has split and n_events
    Output: contestant, split, coverage
#}
{% macro measure_selection_coverage(metrics, splits) %}
    with partial_event_sets as (
        select contestant, split, count(*) over (partition by split, bit_xor(hash(event_id))) > 1 as is_shared
        from {{ ref('int_headline_scores') }}
        where is_split_headline and contestant in (select contestant from {{ metrics }} where is_partial)
        group by contestant, split
    ),

    run_records as (
        select
            contestant,
            split,
            bool_and(coalesce(json_type(record, '$.limit') = 'NULL' and (record ->> 'subset') is null, false))
                as is_whole_split,
            max(case when (record ->> 'subset') is null then try_cast(record ->> 'limit' as bigint) end) as event_limit,
            max(try_cast(record ->> 'n_entries' as bigint)) as n_entries
        from {{ ref('stg_sportsd__run_records') }}
        group by contestant, split
    )

    select
        metrics.contestant,
        metrics.split,
        -- The limit counts over all of the run's splits.
        sum(coalesce(run_records.n_entries, metrics.n_events)) over run
        / least(run_records.event_limit, sum(splits.n_events) over run) as limit_share,
        if(
            coalesce(not run_records.is_whole_split, partial_event_sets.is_shared, false),
            round(metrics.coverage * splits.n_events) / metrics.n_events
            * if(run_records.event_limit is null, 1, least(1, limit_share)),
            metrics.coverage
        ) as coverage
    from {{ metrics }} as metrics
    inner join {{ splits }} as splits on metrics.split = splits.split
    left join partial_event_sets
        on metrics.contestant = partial_event_sets.contestant and metrics.split = partial_event_sets.split
    left join run_records on metrics.contestant = run_records.contestant and metrics.split = run_records.split
    where metrics.kind = 'model'
    window run as (partition by metrics.contestant)
{% endmacro %}
