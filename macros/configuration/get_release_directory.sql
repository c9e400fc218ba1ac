{# SQL for the release directory. In the root project the plugin resolves it, down to the bundled sample. #}
{% macro get_release_directory() %}
    {% if is_root_project() %}{% do return(render_directory_path(get_request().get('release', 'sample'))) %}{% endif %}
    {% set release = var('sportsd_release', none) or env_var('SPORTSD_RELEASE', '') %}
    {% if execute and not release and flags.WHICH in ('build', 'run') %}
        {% do exceptions.raise_compiler_error(
            'Set the var sportsd_release, or SPORTSD_RELEASE, to the directory of a SportsD release.'
        ) %}
    {% endif %}
    {% do return(render_directory_path(release)) %}
{% endmacro %}

{# SQL for a directory's path, normalised as DuckDB returns paths, with one trailing slash. #}
{% macro render_directory_path(directory) -%}
    {%- set path = directory | string -%}
    {%- set path = env_var('HOME', '~') ~ path[1:] if path.startswith('~/') else path -%}
    (rtrim(path_join({{ sql_string(path) }}, '.'), '/\') || '/')
{%- endmacro %}

{% macro render_relative_path(path, directory) -%}
    replace(if(starts_with({{ path }}, {{ directory }}), {{ path }}[length({{ directory }}) + 1:], {{ path }}), '\', '/')
{%- endmacro %}
