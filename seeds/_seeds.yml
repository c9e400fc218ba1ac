seeds:
  - name: strata
    description: The card's three strata, in the order of the player's shortfall.
    config: {column_types: {stratum: varchar, stratum_order: integer}}
  - name: conditions
    description: What a model was shown. A suffix of a file's name is a condition if it is one of these, or if the run's record says so.
    config: {column_types: {condition: varchar, is_suffix: boolean, meaning: varchar}}
  - name: problems
    description: What can be imperfect in a response file without failing the build.
    config: {column_types: {problem: varchar, is_whole_entry: boolean, meaning: varchar}}
  - name: plausibility_checks
    description: The range of each check in `plausibility`. The ranges are wide, since they look for a broken file and not a weak model.
    config: {column_types: {check_order: integer, minimum: double, maximum: double}}
