"""Mask personal data."""

from lpdata.stages.pii.stage import Pii, PiiSettings, mask

__all__ = ["Pii", "PiiSettings", "mask"]
