{# A mistyped setting stops the build, because falling back to a default would silently change scores. #}
{% macro validate_settings() %}
    {% set settings = get_settings() %}
    {% set var_names = settings | list + ['release', 'db', 'fresh', 'forget'] %}
    {% for name in get_request() %}
        {% do require_choice('a sportsd_ var', name, var_names) %}
    {% endfor %}
    {% for name in invocation_args_dict.get('vars', {}) if name.startswith('sportsd_') %}
        {% do require_choice('a sportsd_ var', name.removeprefix('sportsd_'), var_names) %}
    {% endfor %}

    {% do require_choice('sportsd_probe', settings.probe, list_rated_probes() + ['choice']) %}
    {% do require_choice('sportsd_ties', settings.ties, ['mean', 'first']) %}
    {% do require_choice('sportsd_rank_order', settings.rank_order or 'low', ['low', 'high']) %}
    {% for name in settings.warn_only %}
        {% set tests = [] %}
        {% for node in graph.nodes.values() if 'severity_override' in node.tags %}{% do tests.append(node.name) %}{% endfor %}
        {% do require_choice('a name in sportsd_warn_only', name, tests | sort) %}
    {% endfor %}

    {% if settings.aliases is not mapping %}
        {% do exceptions.raise_compiler_error('sportsd_aliases must map labels to actions, as in {S: shoot}.') %}
    {% elif not (settings.probe_path or '$') is string or not (settings.probe_path or '$').startswith('$') %}
        {% do exceptions.raise_compiler_error('sportsd_probe_path must be a JSON path that starts with $, such as $.ranking.') %}
    {% elif (settings.where or '') is not string %}
        {% do exceptions.raise_compiler_error('sportsd_where must be a SQL condition as text, such as "margin > sd".') %}
    {% elif settings.max_compared is not integer or settings.max_compared < 2 %}
        {% do exceptions.raise_compiler_error('sportsd_max_compared must be a whole number, 2 or more.') %}
    {% endif %}
{% endmacro %}

{% macro require_choice(name, value, choices) %}
    {% if value not in choices %}
        {% do exceptions.raise_compiler_error("'" ~ value ~ "' cannot be " ~ name ~ '. Use one of: ' ~ choices | join(', ') ~ '.') %}
    {% endif %}
{% endmacro %}
