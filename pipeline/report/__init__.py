"""What a person reads about a corpus: each dump's report, the dataset card, and warnings."""

from lpdata.pipeline.report.alerts import warnings
from lpdata.pipeline.report.card import render_card
from lpdata.pipeline.report.page import render_report

__all__ = ["render_card", "render_report", "warnings"]
