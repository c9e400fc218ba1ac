models:
  - name: score_responses
    description: >-
      score_responses(files, probe := null, split := null) scores loose response files as a build
      would. `files` is a path or a list of paths, and * in a path matches any name.
  - name: score_picks
    description: >-
      score_picks(relation) scores a table, view or CTE of contestant, split, uid, action and optionally rating, and
      returns what score_responses does. The highest rating is the pick. Without ratings each row is a vote.
  - name: compare
    description: >-
      compare(name_a, name_b, probe := null, events := null, gap := null) tests the paired difference between any two
      contestants or experiments, a minus b. `events` names a relation with `split` and `uid`. With a `gap` in regret,
      `n_required_events` is the number of events that detects it with 80% power.
