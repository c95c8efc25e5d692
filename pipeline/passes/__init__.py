"""The passes over a dump: extract, clean, select and write. Each is one or two jobs for `lpdata.pipeline.spark`."""
