models:
  - name: stg_sportsd__manifest
    description: >-
      One row per record of `manifest.csv`, with the paths of an event's map and clip and its number of frames.
