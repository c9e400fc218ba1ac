models:
  - name: int_run_attributes
    description: >-
      One row per attribute that a `runs.csv` line or a run record states for a known contestant, as text and as a
      number. A record's value is overridden where a `runs.csv` has the same attribute. `source` is `csv`, or the part of
      the record: `attributes`, `settings`, or `record` for a top-level field.
