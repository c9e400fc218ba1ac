"""What a model is shown and how its reply is parsed. Nothing here imports Inspect."""
