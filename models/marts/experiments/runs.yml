models:
  - name: runs
    description: >-
      One row per contestant, with its metadata from `run_<contestant>.json` and `runs.csv`. A cell of `runs.csv`
      overrides the run record.
    data_tests:
      - grain: {name: runs_grain, arguments: {columns: [contestant]}}
    columns:
      - {name: kind, data_type: varchar, description: "{{ doc('sportsd_kind') }}"}
      - {name: model, data_type: varchar, description: "{{ doc('sportsd_model') }}"}
      - {name: condition, data_type: varchar, description: "{{ doc('sportsd_condition') }}"}
      - {name: contestant, data_type: varchar, description: "{{ doc('sportsd_contestant') }}"}
      - {name: experiment, data_type: varchar, description: "{{ doc('sportsd_experiment') }}"}
      - {name: repeat_index, data_type: bigint, description: "Which repeat of the experiment this is, such as its training seed."}
      - {name: checkpoint_step, data_type: bigint, description: "{{ doc('sportsd_checkpoint_step') }}"}
      - {name: input_tokens, data_type: bigint, description: "Input tokens over all of the run's splits."}
      - {name: output_tokens, data_type: bigint, description: "Output tokens over all of the run's splits."}
      - {name: cost, data_type: double, description: "The cost over all of the run's splits, in US dollars."}
      - {name: attributes, data_type: "map(varchar, varchar)", description: "Every other attribute as text, by its lower-case name: `attributes['family']`."}
      - {name: numeric_attributes, data_type: "map(varchar, double)", description: "Every attribute that is a number, the numeric columns of this mart included. `7B` is 7e9."}
