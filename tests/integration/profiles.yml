# Plain dbt-duckdb, without sportsd's plugin.
consumer:
  target: local
  outputs:
    local:
      type: duckdb
      path: consumer.duckdb
      schema: lab
      threads: 2
