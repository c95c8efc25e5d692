"""Mask personal data."""

from stages.pii.stage import Pii, PiiSettings, mask

__all__ = ["Pii", "PiiSettings", "mask"]
