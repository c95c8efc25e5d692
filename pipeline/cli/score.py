from lpdata.pipeline.cli.options import ConfigFile, Inputs, Overrides

COLUMNS = ["language", "language_score", "uniblock_score", "quality_score", "domain", "domain_score"]


def command(inputs: Inputs, config_file: ConfigFile = None, overrides: Overrides = None) -> None:
    """Print each document's scores, and the rules that `run` would drop it for, as a JSON line."""
    from lpdata.pipeline.cli.records import print_lines, read_documents
    from lpdata.pipeline.config.settings import load_config
    from lpdata.pipeline.scoring.scorer import Scorer, failed_rules

    config = load_config(config_file, overrides)
    scorer = Scorer(config)
    for records in read_documents(inputs, config):
        documents, checks = scorer.measure(records)
        rows, failed = documents.select(COLUMNS).to_pylist(), failed_rules(checks, len(documents))
        print_lines(row | {"failed": rules} for row, rules in zip(rows, failed, strict=True))
