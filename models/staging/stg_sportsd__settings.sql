-- Grain: one row, with what the Python models need. They cannot call Jinja.
select
    {{ sql_string(get_release_directory()) }} as release_directory,
    {{ sql_string(tojson(get_settings(), sort_keys=true)) }}::json as settings
