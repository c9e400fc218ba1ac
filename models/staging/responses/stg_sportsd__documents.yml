models:
  - name: stg_sportsd__documents
    description: >-
      The response files that `stg_sportsd__responses` is loading, whatever their format. A row has one JSON object from
      uid to entry in `content`, or else entries that the reader has already split into `uid_list` and a list for each
      probe. A regular file has one row of the second kind, and one of the first if some entries have no probe.
