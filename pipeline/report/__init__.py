"""This is what a person reads about a corpus: the reports, the dataset card and the warnings."""

from lpdata.pipeline.report.alerts import warnings
from lpdata.pipeline.report.card import render_card
from lpdata.pipeline.report.page import render_overview, render_report

__all__ = ["render_card", "render_overview", "render_report", "warnings"]
