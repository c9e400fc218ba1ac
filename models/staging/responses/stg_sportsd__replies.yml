models:
  - name: stg_sportsd__replies
    description: >-
      One row per line of each `replies_<name>.jsonl`. A run without one has a row per entry of its response file
      that has a `reasoning` field.
