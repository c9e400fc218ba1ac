{#
    The CTEs that read the arguments of estimate_effects: attribute, reference, group_by and ignored.

    described_runs: one row per model run, with run_id, contestant, experiment, run_level, is_reference, group_key,
                    factor_values (the other factors, sorted), and either repeat_index or sampled_model
    validation:     is_valid, or an error for an attribute or a level that no run has
#}
{% macro define_described_runs() %}
    arguments as (
        select
            lower(attribute::varchar) as attribute_name,
            reference::varchar as reference_level,
            lower(group_by::varchar) as group_name,
            list_append(list_transform(ignored::varchar[], lambda name: lower(name)), attribute_name) as ignored_names
    ),

    stated_factors as (
        select
            contestant,
            list(distinct name) filter (where is_factor) as names,
            -- The runs that `sportsd run` makes of one model differ only by sampling, unless the user numbers them.
            bool_or(name = 'sportsd_version') and not bool_or(name = 'repeat_index' and source <> 'record') as is_sampled
        from {{ ref('int_run_attributes') }}
        group by contestant
    ),

    described_runs as (
        select
            arguments.*,
            run_ids.run_id,
            runs.contestant,
            runs.experiment,
            case when stated_factors.is_sampled then runs.attributes['model'] end as sampled_model,
            case when sampled_model is null then runs.repeat_index end as repeat_index,
            map_concat(map {'model': runs.experiment}, runs.attributes, map {
                'condition': runs.condition, 'checkpoint_step': runs.checkpoint_step::varchar, 'experiment': runs.experiment
            }) as properties,
            properties[arguments.attribute_name] as run_level,
            properties[arguments.group_name] as group_key,
            -- The conditions and checkpoints of a model share its name, whether or not an attribute states it.
            list_concat(stated_factors.names, ['condition', 'checkpoint_step'], case arguments.attribute_name
                when 'condition' then ['model']
                when 'checkpoint_step' then ['experiment']
            end) as factor_names,
            list_sort(list_filter(map_entries(properties), lambda entry: (
                entry.key in factor_names and entry.key not in ignored_names and entry.value is not null
            ))) as factor_values,
            (run_level is not distinct from arguments.reference_level) or (
                typeof(reference) <> 'VARCHAR'
                and coalesce(try_cast(run_level as double) = try_cast(reference as double), false)
            ) as is_reference
        from {{ ref('runs') }} as runs
        inner join {{ ref('int_runs') }} as run_ids on runs.contestant = run_ids.contestant
        left join stated_factors on runs.contestant = stated_factors.contestant
        cross join arguments
        where runs.kind = 'model'
    ),

    validation as (
        select
            case
                when count(run_level) = 0 or (any_value(group_name) is not null and count(group_key) = 0) then error(concat(
                    'No run has the attribute ', if(count(run_level) = 0, attribute, group_by), '. Use one of: ',
                    array_to_string(list_sort(list_distinct(flatten(list(map_keys(properties))))), ', '), '.'
                ))
                when not bool_or(is_reference) then error(concat(
                    'No run has ', attribute, ' = ', coalesce(reference::varchar, 'NULL'), '. Use one of: ',
                    string_agg(distinct run_level, ', ' order by run_level), '.'
                ))
                else true
            end as is_valid
        from described_runs
    )
{% endmacro %}
