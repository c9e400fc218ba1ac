name: sportsd
profile: sportsd
require-dbt-version: ">=1.12.0"

clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  # Writing every statement to logs/dbt.log slows a build. `--log-level-file debug` brings them back.
  log_level_file: info
  # A partial selection runs only the tests whose other inputs it also builds.
  indirect_selection: buildable

# A null var takes the value that the warehouse remembers, or else its default in macros/configuration/settings.sql.
vars:
  # The release directory. $SPORTSD_RELEASE also sets it. Default: the bundled sample.
  sportsd_release: null
  # More directories of response files, each laid out as <split>/responses_<model>.json.
  sportsd_responses: null
  # Response files to skip, as names or glob patterns.
  sportsd_exclude: null
  # The probe that the leaderboard ranks by: q3_ev (default), q1_prob, q2_value or choice.
  sportsd_probe: null
  # A JSON path to a probe's ratings inside a wrapper, such as $.ranking.
  sportsd_probe_path: null
  # mean (default): tied actions share the answer. first: the first one in the file wins.
  sportsd_ties: null
  # Other labels and the action that each one means, or null to ignore it: {S: shoot, pass: null}.
  sportsd_aliases: null
  # Which end is best in a probe that holds ranks: low or high.
  sportsd_rank_order: null
  # Answer-key tests to lower from errors to warnings, by name.
  sportsd_warn_only: null
  # Build on only the events that meet this SQL condition on `events`, such as margin > sd. Not on its media.
  sportsd_where: null
  # Build on only the events that this file lists: one uid to a line, or a table with a uid column.
  sportsd_subset: null
  # The most contestants of a split that `comparisons` pairs up. Default: 100.
  sportsd_max_compared: null
  # DuckDB's memory limit for the build, such as 4GB. Default: fitted to the cores and the largest file.
  sportsd_memory_limit: null
  # true: ignore everything that the warehouse remembers.
  sportsd_fresh: null
  # Remembered values to drop, as NAME or NAME=VALUE: [ties, responses=old_runs].
  sportsd_forget: null

models:
  sportsd:
    # Models in custom/ keep dbt's defaults: views in the main schema, with no contract.
    +persist_docs: {relation: true, columns: true}
    staging: &internal_tables
      +materialized: table
      +schema: internal
      +persist_docs: {relation: false, columns: false}
    intermediate: *internal_tables
    marts:
      +materialized: view
      +schema: public
      +access: public
      +contract: {enforced: true}
    functions:
      +materialized: stored_function
      +schema: public
      internal:
        +schema: internal

seeds:
  sportsd:
    +schema: internal

on-run-start: "{{ sportsd.on_run_start() }}"
on-run-end: "{{ sportsd.on_run_end(results) }}"
