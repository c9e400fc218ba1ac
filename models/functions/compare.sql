-- The paired difference between two contestants or experiments, a minus b, for each shared split and for `all`.
-- The work is in another function, because here the parameter `probe` would replace every column of that name.
{{ config(meta={'parameters': 'name_a, name_b, probe := null, events := null, gap := null'}) }}

select * from {{ ref('compare_names').render() }}(name_a, name_b, probe, events, gap)
