"""The command line, configuration, storage and the Spark passes."""
