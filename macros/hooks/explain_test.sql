{#
    The message for a test that failed or warned: its opening comment and its first offending rows.
    The comment is in the SQL file because a partial parse can lose a description that is kept in YAML.
#}
{% macro explain_test(result) %}
    {% set test = result.node %}
    {% set cells = 'file, uid, detail' if 'detail' in get_columns_in_query(test.compiled_code) else '*columns(*)' %}
    {% set offending_rows %}
        -- Text from a user's file must not move the terminal's cursor.
        select string_agg('  ' || regexp_replace(line, '\p{Cc}', ' ', 'g'), chr(10) order by line)
        from (
            select concat_ws(': ', {{ cells }}) as line from ({{ test.compiled_code }}
            ) order by 1 limit 5
        )
    {% endset %}
    {% set lines = [
        ('ERROR ' if result.status == 'fail' else 'WARNING ') ~ test.name ~ ' (' ~ result.failures ~ ' found). '
        ~ modules.re.findall('(?m)^-- (.*?)\r?$', test.raw_code) | join(' '),
        fetch_value(offending_rows),
    ] %}
    {% if result.failures > 5 %}{% do lines.append('  and ' ~ (result.failures - 5) ~ ' more') %}{% endif %}
    {% if result.status == 'fail' and 'severity_override' in test.tags %}
        {% do lines.append(
            '  Scoring does not need this. To go on with a warning, set sportsd_warn_only: [' ~ test.name
            ~ '] (--warn-only ' ~ test.name ~ ').'
        ) %}
    {% endif %}
    {% do return(lines | join('\n')) %}
{% endmacro %}
