"""uniblock (Gao et al., 2019): how usual a text's mix of Unicode blocks is, under a mixture fitted to clean text."""

from lpdata.models.uniblock.model import UniblockModel

__all__ = ["UniblockModel"]
