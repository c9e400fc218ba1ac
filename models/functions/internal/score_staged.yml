models:
  - name: score_staged
    description: score_staged(relation, file_relation, only_probe) runs every step after staging in one query.
