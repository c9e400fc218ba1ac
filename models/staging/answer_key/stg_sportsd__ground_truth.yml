models:
  - name: stg_sportsd__ground_truth
    description: >-
      One row per record of `<split>_ground_truth.csv`, typed. The card's `V_optimal`, `V_human` and `Delta` take the
      prefix `realized_`, and enter no score.
