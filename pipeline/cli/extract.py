from lpdata.pipeline.cli.options import ConfigFile, Inputs, Overrides


def command(inputs: Inputs, config_file: ConfigFile = None, overrides: Overrides = None) -> None:
    """Print each page's main text and language as a JSON line. Nothing is filtered."""
    from lpdata.pipeline.cli.records import print_lines, read_documents
    from lpdata.pipeline.config.settings import load_config
    from lpdata.pipeline.scoring.scorer import Scorer, failed_rules
    from lpdata.stages.extract import Extract
    from lpdata.stages.language import Language

    config = load_config(config_file, overrides)
    scorer = Scorer(config, only=[Extract, Language])
    for records in read_documents(inputs, config):
        documents, checks = scorer.measure(records)
        errors = failed_rules([(stage, check) for stage, check in checks if stage != Language.name], len(documents))
        rows = documents.select(["url", "text", "language", "language_score"]).to_pylist()
        print_lines(
            row | ({"text": None, "error": error[0]} if error else {"error": None})
            for row, error in zip(rows, errors, strict=True)
        )
