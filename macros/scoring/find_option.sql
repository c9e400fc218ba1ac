{# The position of a normalised label among an event's options. SHOOT is the shot, whatever the key calls it. #}
{% macro find_option(label, labels='labels') -%}
    case when {{ label }} = 'SHOOT' then shot_position else list_position({{ labels }}, {{ label }}) end
{%- endmacro %}

{# What `sportsd_aliases` makes of a normalised label: another label, NULL to ignore it, or the label itself. #}
{% macro apply_aliases(label) -%}
    {%- if get_settings().aliases -%}
        case {{ label }}
            {% for alias, action in get_settings().aliases.items() -%}
                when {{ normalize_label(sql_string(alias)) }}
                    then {{ 'null' if action in (none, '') else normalize_label(sql_string(action)) }}
            {% endfor -%}
            else {{ label }}
        end
    {%- else -%}
        {{ label }}
    {%- endif -%}
{%- endmacro %}
