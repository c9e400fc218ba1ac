models:
  - name: assign_splits
    description: >-
      assign_splits(relation) fills in the split of staged responses from their uids.
