macros:
  - name: fetch_value
    description: Runs a scalar query from Jinja.
  - name: inline_model
    description: Reuses a model's SQL inside a stored function.
  - name: sql_string
    description: Quotes text as a SQL string literal.
