models:
  - name: check_run_records
    description: >-
      check_run_records(relation) compares what each run was shown with the answer key, event by event.
