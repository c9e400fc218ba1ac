models:
  - name: stg_sportsd__settings
    description: >-
      One row, with the release directory and the settings of the build.
