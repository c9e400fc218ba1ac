"""Read-only access to a built warehouse."""

from sportsd.warehouse.release import ReleaseInfo, get_release_info
from sportsd.warehouse.score import Score
from sportsd.warehouse.warehouse import Warehouse, connect

__all__ = ["ReleaseInfo", "Score", "Warehouse", "connect", "get_release_info"]
