macros:
  - name: fetch_value
    description: Runs a scalar query from Jinja.
  - name: can_query
    description: Whether `source` exists and dbt is executing.
  - name: inline_model
    description: Reuses a model's SQL inside a stored function.
  - name: sql_string
    description: Quotes text as a SQL string literal.
