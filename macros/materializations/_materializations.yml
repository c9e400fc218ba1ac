macros:
  - name: fingerprint_runs
    description: The hash that decides whether a run's stored rows are current.
  - name: in_batch
    description: The predicate that incremental_by_run replaces with each batch's run ids.
  - name: materialization_table_duckdb
    description: The `table` materialization, with no rename.
  - name: materialization_view_duckdb
    description: The `view` materialization, with no rename.
  - name: can_replace_in_place
    description: Whether the model can be built by one CREATE OR REPLACE.
  - name: replace_in_place
    description: Builds the model by one CREATE OR REPLACE.
  - name: materialization_incremental_by_run_duckdb
    description: The materialization that computes only new or changed runs.
  - name: aggregate_run_filter
    description: An aggregate that gives the SQL predicate for a set of run ids.
  - name: limit_memory
    description: Sets DuckDB's memory limit for the build.
  - name: register_stream
    description: Connects the Python reader to a batch's query.
  - name: materialization_stored_function_duckdb
    description: The materialization that stores a model as a DuckDB table macro.
