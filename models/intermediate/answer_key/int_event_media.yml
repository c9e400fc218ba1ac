models:
  - name: int_event_media
    description: >-
      One row per event, with the media that the manifest lists and the media that exist.
