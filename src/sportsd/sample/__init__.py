"""A seeded generator of synthetic releases in the layout of the SportsD dataset card."""

from sportsd.sample.release import write_sample

__all__ = ["write_sample"]
