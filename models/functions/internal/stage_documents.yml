models:
  - name: stage_documents
    description: >-
      stage_documents(relation) applies `stg_sportsd__responses` to a relation of run_id, split, content
      and error_message.
