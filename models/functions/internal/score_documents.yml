models:
  - name: score_documents
    description: >-
      score_documents(relation, path_relation, only_probe, only_split) applies a build's parsing, scoring and statistics
      to canonical documents.
