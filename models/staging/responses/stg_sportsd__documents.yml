models:
  - name: stg_sportsd__documents
    description: >-
      One row per response file that `stg_sportsd__responses` is loading, as one JSON object from uid to entry whatever
      the file's format. The object is whole in `content`, or already split into `uid_list` and `entry_list`.
