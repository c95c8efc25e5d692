from lpdata.pipeline.cli.options import ConfigFile, Inputs, Overrides, Workers


def command(
    inputs: Inputs, workers: Workers = None, config_file: ConfigFile = None, overrides: Overrides = None
) -> None:
    """Print the main text, title, date and language of each page or PDF as a JSON line. Nothing is filtered."""
    from lpdata.pipeline.cli.records import print_damage, print_lines
    from lpdata.pipeline.config.settings import load_config
    from lpdata.pipeline.scoring.pages import PageExtractor
    from lpdata.pipeline.scoring.reading import read_files

    config = load_config(config_file, overrides)
    for pages in PageExtractor(config).stream(read_files(inputs, config, print_damage), workers):
        print_lines(pages.to_pylist())
