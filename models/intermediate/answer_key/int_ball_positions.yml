models:
  - name: int_ball_positions
    description: >-
      One row per event, with the ball's position in metres: attack towards x = 105, y upwards. The direction of attack
      is decided from the shots, for each combination of `attack_dir` and `mirrored`. `unknown_reason` explains a NULL.
