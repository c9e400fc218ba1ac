models:
  - name: stg_sportsd__responses
    description: >-
      One row per response file, uid and probe, with the labels and numbers in file order. It is a view over the batch
      of files that `int_answers` is loading, so that ratings are stored once. At any other time it is empty.
