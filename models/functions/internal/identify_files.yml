models:
  - name: identify_files
    description: >-
      identify_files(relation, only_split) gives each loose file its run, its name, and its split where the directory
      or `only_split` determines it.
