models:
  - name: plausibility
    description: >-
      One row per plausibility check and subject: the measured value beside the range in which it is believable.
      `sportsd check` validates these rows with Great Expectations. The ranges are in seeds/plausibility_checks.csv.
    columns:
      - {name: check_name, data_type: varchar, description: "The check, as `sportsd check` prints it."}
      - {name: subject, data_type: varchar, description: "The split, pair of splits or run that was measured. NULL if the check has none."}
      - {name: value, data_type: double, description: "The measured value. NULL if the check has no subject."}
      - {name: minimum, data_type: double, description: "The lowest plausible value, or NULL for no limit."}
      - {name: maximum, data_type: double, description: "The highest plausible value, or NULL for no limit."}
      - {name: meaning, data_type: varchar, description: "What `value` measures."}
      - {name: likely_cause, data_type: varchar, description: "What a value out of range suggests."}
