{% macro on_run_start() %}
    {% if execute and flags.WHICH in ('build', 'run', 'test', 'seed') %}
        {% if is_root_project() %}
            {% do call_plugin('start', nodes=graph.nodes, defaults=get_default_settings()) %}
        {% endif %}
        {% do validate_settings() %}
    {% endif %}
{% endmacro %}

{# Explains the tests that failed or warned. In the root project, the plugin then publishes a complete build. #}
{% macro on_run_end(results) %}
    {% if execute and flags.WHICH in ('build', 'run', 'test', 'seed') %}
        {% set diagnostics = [] %}
        {% for result in results if result.node.package_name == 'sportsd' and result.node.resource_type == 'test'
            and result.status in ('fail', 'warn') %}
            {% do diagnostics.append({
                'test_name': result.node.name, 'is_error': result.status == 'fail', 'message': explain_test(result)
            }) %}
        {% endfor %}
        {% if is_root_project() %}
            {% do call_plugin('finish', results=results, diagnostics=diagnostics) %}
        {% else %}
            {% for diagnostic in diagnostics %}{% do log(diagnostic.message, info=true) %}{% endfor %}
        {% endif %}
    {% endif %}
{% endmacro %}

{# store_relation is dbt-duckdb's only way to call a plugin from a macro. See src/sportsd/pipeline/plugin.py. #}
{% macro call_plugin(step) %}
    {% do adapter.store_relation('sportsd', this, [], '', step, kwargs) %}
{% endmacro %}
