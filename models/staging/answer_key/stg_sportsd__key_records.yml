models:
  - name: stg_sportsd__key_records
    description: >-
      One row per record of each CSV in the `answer_key` source. `fields` maps each normalised header to its text. Line
      0 carries the header, and `error_message` says why a file or record cannot be read.
