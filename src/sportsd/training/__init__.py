"""A reward function, datasets and a holdout release for training. Nothing here imports Inspect, dbt, torch or TRL."""

from sportsd.training.dataset import DatasetSummary, export_dataset
from sportsd.training.reward import RewardFunction, create_reward_function

__all__ = ["DatasetSummary", "RewardFunction", "create_reward_function", "export_dataset"]
