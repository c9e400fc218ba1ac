seeds:
  - name: strata
    description: The card's three strata, in the order of the player's shortfall.
    config: {column_types: {stratum: varchar, stratum_order: integer}}
  - name: probes
    description: The probes, in the order that a run falls back on when it lacks the headline one.
    config: {column_types: {probe: varchar, fallback_order: integer, meaning: varchar}}
  - name: conditions
    description: What a model was shown. Only these suffixes of a file's name are conditions.
    config: {column_types: {condition: varchar, is_suffix: boolean, meaning: varchar}}
  - name: problems
    description: What can be imperfect in a response file without failing the build.
    config: {column_types: {problem: varchar, is_whole_entry: boolean, meaning: varchar}}
  - name: plausibility_checks
    description: The range of each check in `plausibility`. The ranges are wide, since they look for a broken file and not a weak model.
    config: {column_types: {check_order: integer, minimum: double, maximum: double}}
