models:
  - name: release
    description: >-
      One row, which says what the warehouse was built from.
    data_tests:
      - grain: {name: release_grain, arguments: {columns: []}}
    columns:
      - {name: folder, data_type: varchar, description: "The release directory."}
      - {name: is_sample, data_type: boolean, description: "Whether the release is synthetic."}
      - {name: is_generated, data_type: boolean, description: "Whether `sportsd generate` wrote the release."}
      - {name: notice, data_type: varchar, description: "The text to show beside results that are not SportsD results or are on a subset, or NULL."}
      - {name: settings, data_type: json, description: "The vars that the build used, without their `sportsd_` prefix."}
      - {name: warn_only, data_type: "varchar[]", description: "The tests that were lowered to warnings."}
      - {name: content_hash, data_type: varchar, description: "A hash of every file that was read."}
      - {name: key_hash, data_type: varchar, description: "A hash of the answer key alone."}
      - {name: package_version, data_type: varchar, description: "The version of sportsd that made the warehouse."}
      - {name: n_response_files, data_type: bigint, description: "The number of response files scored."}
      - {name: n_events, data_type: bigint, description: "The number of events that the marts cover."}
      - {name: n_release_events, data_type: bigint, description: "The number of events in the release."}
      - {name: subset, data_type: varchar, description: "How the events were selected, such as `where margin > sd`. NULL if the marts cover them all."}
      - {name: value_definition, data_type: varchar, description: "What `ev` means in a generated release. Otherwise NULL."}
