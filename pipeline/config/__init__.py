"""The settings of a run, and the stages, models and plugins that they name."""
