from lpdata.pipeline.cli.options import ConfigFile, Inputs, Overrides, Workers


def command(
    inputs: Inputs, workers: Workers = None, config_file: ConfigFile = None, overrides: Overrides = None
) -> None:
    """Print each document's scores, and the rules that `run` would drop it for, as a JSON line."""
    from lpdata.pipeline.cli.records import print_damage, print_lines
    from lpdata.pipeline.config.settings import load_config
    from lpdata.pipeline.scoring.reading import read_files
    from lpdata.pipeline.scoring.scores import DocumentScorer

    config = load_config(config_file, overrides)
    records = read_files(inputs, config, print_damage)
    for scores in DocumentScorer(config).stream(records, workers, beside=["source_id"]):
        print_lines(scores.to_pylist())
