-- sportsd also has a custom schema of this name.
{{ config(materialized='table', schema='internal') }}

select split, regret_diff, p_value
from {{ ref('sportsd', 'compare') }}('toy_sharp', 'players')
