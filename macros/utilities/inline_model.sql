{#
    The SQL of the model `name`, to use as a CTE, so that files outside a build go through the same models.

    It reads a CTE of the same name in place of each model in `inlined`. The caller must ref() whatever else it reads.
#}
{% macro inline_model(name, inlined) %}
    {% if not execute %}{% do return('select 1') %}{% endif %}
    {% set code = namespace(text=graph.nodes['model.sportsd.' ~ name].raw_code) %}
    {% for model_name in inlined %}
        {% set code.text = code.text.replace("{{ ref('" ~ model_name ~ "') }}", model_name) %}
    {% endfor %}
    {% do return(render(code.text)) %}
{% endmacro %}
