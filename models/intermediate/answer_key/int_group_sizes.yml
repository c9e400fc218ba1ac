models:
  - name: int_group_sizes
    description: >-
      One row per split or `all` and stratum or `all`, with the number of the key's events in it.
