models:
  - name: int_selected_events
    description: >-
      The rows of `events`, without the columns about media and without `stimulus_hash`. The settings `where` and
      `subset` apply here, so downloading media never changes which events are scored.
