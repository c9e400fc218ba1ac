{# The warning for a row of estimate_means that is right on every one of 100 or more answered events, or NULL. #}
{% macro describe_perfect_score() -%}
    case when accuracy_answered > 1 - {{ get_regret_tolerance() }} and accuracy * n_events > 99.5
        then 'is right on every event that it answers, so it is probably the answer key, and not a model''s answers.'
    end
{%- endmacro %}
