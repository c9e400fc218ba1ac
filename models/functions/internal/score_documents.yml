models:
  - name: score_documents
    description: >-
      score_documents(relation, file_relation, only_probe, hint) stages and scores documents in one query.
