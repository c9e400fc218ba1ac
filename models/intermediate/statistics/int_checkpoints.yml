models:
  - name: int_checkpoints
    description: >-
      One row per checkpoint of an experiment and condition, and run that is a repeat of it. `is_last_checkpoint` marks
      the checkpoint that is the experiment's result, in every split. A run occurs twice if it is also in the checkpoint
      that pools repeats which end at nearly the same step (`is_pooled`).
