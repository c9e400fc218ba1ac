{# The scoring settings. dbt_project.yml describes each one. #}
{% macro get_settings() %}
    {% set request = get_request() %}
    {% set settings = get_default_settings() %}
    {% for name, default in settings.items() %}
        {% set value = request.get(name) if request else var('sportsd_' ~ name, none) %}
        {% if value not in (none, '', []) %}
            {% do settings.update({name: [value] if default == [] and value is string else value}) %}
        {% endif %}
    {% endfor %}
    {% do return(settings) %}
{% endmacro %}

{% macro get_default_settings() %}
    {% do return({
        'responses': [],
        'exclude': [],
        'probe': 'q3_ev',
        'probe_path': none,
        'ties': 'mean',
        'aliases': {},
        'rank_order': none,
        'warn_only': [],
        'where': none,
        'subset': none,
        'max_compared': 100,
        'memory_limit': none,
    }) %}
{% endmacro %}

{#
    The vars, without their prefix, merged over what the warehouse remembers. The plugin supplies it, so it is
    empty while dbt parses and in a project that imports this one. Every node shares `graph`, which caches it.
#}
{% macro get_request() %}
    {% if execute and is_root_project() and invocation_id not in graph %}
        {% do graph.update({invocation_id: fetch_value("select getvariable('sportsd_request')")}) %}
    {% endif %}
    {% do return(fromjson(execute and graph.get(invocation_id) or '{}')) %}
{% endmacro %}

{% macro list_rated_probes() %}
    {% do return(['q3_ev', 'q1_prob', 'q2_value']) %}
{% endmacro %}

{% macro list_measures() %}
    {% do return(['regret', 'skill', 'accuracy']) %}
{% endmacro %}

{# False when another project has imported this one as a package. #}
{% macro is_root_project() %}
    {% do return(project_name == 'sportsd') %}
{% endmacro %}

{# Far above real use. They bound the memory and time that one invalid file can cost. #}
{% macro get_limits() %}
    {% do return({'file_mib': 128, 'options_per_event': 100, 'ratings_per_probe': 1000}) %}
{% endmacro %}
