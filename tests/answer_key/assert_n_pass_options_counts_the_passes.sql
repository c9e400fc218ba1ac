-- n_pass_options was expected to count the pass options.
{{ config(severity='warn') }}

select truth_file as file, uid, concat('n_pass_options is ', n_pass_options, ', and there are ', n_passes) as detail
from {{ ref('int_key_facts') }}
where is_in_both and n_pass_options is distinct from n_passes
