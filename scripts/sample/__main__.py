from pathlib import Path

import typer

from scripts.sample import write_sample


def command(folder: Path) -> None:
    """Write the sample crawl into FOLDER as two .warc.gz shards."""
    for shard in write_sample(folder):
        print(shard)


typer.run(command)
