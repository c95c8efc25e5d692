"""Mask personal data."""

from lpdata.stages.pii.stage import Pii, PiiSettings, mask
from lpdata.stages.pii.urls import mask_urls

__all__ = ["Pii", "PiiSettings", "mask", "mask_urls"]
