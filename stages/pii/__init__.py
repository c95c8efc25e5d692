"""Mask personal data."""

from lpdata.stages.pii.stage import CountMasks, Pii, PiiSettings, mask
from lpdata.stages.pii.urls import mask_urls

__all__ = ["CountMasks", "Pii", "PiiSettings", "mask", "mask_urls"]
