models:
  - name: estimate_effects
    description: >-
      estimate_effects(attribute, reference, group_by := null, ignored := []) gives the paired effect of each level of a
      run attribute, minus the level `reference`, over the runs that agree in every factor that is not `ignored`. One row
      per level, value of the attribute `group_by`, and split or `all`.
  - name: compare_picks
    description: >-
      compare_picks(name_a, name_b, probe_name := null) gives the share of the events that two contestants both answered on
      which they pick the same action. One row per split or `all`.
