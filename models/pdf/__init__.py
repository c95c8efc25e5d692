"""From a PDF's bytes to light Markdown. `reader.py` lists the steps in order."""
