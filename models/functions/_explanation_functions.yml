models:
  - name: compare_picks
    description: >-
      compare_picks(name_a, name_b, probe_name := null) gives the share of the events that two contestants both answered on
      which they pick the same action. One row per split or `all`.
