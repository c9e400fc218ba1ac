{#
    The SQL of the model `name`, to use as a CTE, so that files outside a build go through the same models.

    It reads a CTE of the same name in place of each model in `inlined`. The caller must ref() whatever else it reads.
#}
{% macro inline_model(name, inlined) %}
    {% set code = namespace(text=graph.nodes['model.sportsd.' ~ name].raw_code if execute else 'select 1') %}
    {% for model_name in inlined %}
        {% set code.text = code.text.replace("{{ ref('" ~ model_name ~ "') }}", model_name) %}
    {% endfor %}
    {{ render(code.text) }}
{% endmacro %}

{# A CTE for each model in `names`. They read each other, and the CTEs in `inputs`. #}
{% macro inline_models(names, inputs) %}
    {% for name in names %}
        {{ name }} as (
            {{ inline_model(name, names + inputs) }}
        ){{ ',' if not loop.last }}
    {% endfor %}
{% endmacro %}
