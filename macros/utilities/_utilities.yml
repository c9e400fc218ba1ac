macros:
  - name: fetch_value
    description: Runs a scalar query from Jinja.
  - name: inline_model
    description: Reuses a model's SQL inside a stored function.
  - name: inline_models
    description: Reuses a chain of models as CTEs.
  - name: sql_string
    description: Quotes text as a SQL string literal.
