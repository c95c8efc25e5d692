"""The passes over a dump: extract, clean, select, choose and write. Each is a few jobs for `lpdata.pipeline.spark`."""
