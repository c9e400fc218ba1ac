{# In the root project the plugin resolves it, down to the bundled sample. #}
{% macro get_release_directory() %}
    {% if is_root_project() %}{% do return(get_request().get('release', 'sample')) %}{% endif %}
    {% set release = (var('sportsd_release', none) or env_var('SPORTSD_RELEASE', '')) | string %}
    {% if execute and not release and flags.WHICH in ('build', 'run') %}
        {% do exceptions.raise_compiler_error(
            'Set the var sportsd_release, or SPORTSD_RELEASE, to the directory of a SportsD release.'
        ) %}
    {% endif %}
    {% do return((env_var('HOME', '~') ~ release[1:] if release.startswith('~/') else release).rstrip('/')) %}
{% endmacro %}
