"""Name what a folder of training data lacks: python -m scripts.bundle.check DATA

docs/training.md gives each file's columns and origin.
"""

from pathlib import Path

import typer

PAGES = "train-mixed train-other plain more/train more/plain"
TEXTS = {
    "en/bad": "enron_spam sms spamassassin_spam tweeteval weborganizer_spam",
    "en/documents": "case_reports cfr_parts contracts drug_labels federal_register_rules pmc_articles scotus_opinions "
    "sec_10q sec_prospectuses us_bills",
    "en/domain": "finance_annual_reports finance_earnings_calls finance_fed_speeches finance_openstax_economics "
    "fineweb_legal law_australian_cases law_blog law_us_code medical_health_news medical_medquad "
    "medical_pubmed web wikipedia_schools",
    "en/good": "openstax_astronomy openstax_biology openstax_economics openstax_us_history scitldr_abstracts "
    "wikipedia_schools",
    "en/graded": "dclm fineweb_edu jql",
    "en/junk": "ai_farm_en payday_loan_seo spun_doorways",
    "en": "sites",
    "en/web": "c4 fineweb_legal_rest weborganizer_legal_notices",
    "ko/bad": "kocohub_comments kote_comments nsmc",
    "ko/documents": "bok_reports fss_inspections fss_press hidoc_qa ko_finance_statutes ko_precedents ko_statutes "
    "kofia_rules",
    "ko/domain": "administrative_rules allganize_pdf_pages asan_encyclopedia bok_glossary chosun_sections "
    "constitutional_court customs_precedents easylaw_qa kolaw_constitution korea_kr_press kowiki_rule "
    "lawtimes naver_news_rule news8_2018 sedaily_explainers snuh_symptoms web",
    "ko/good": "chosun_nie korea_kr_press_prose kowiki",
    "ko/junk": "ai_farm_ko coupang_affiliate hostess_bar_seo supplement_promotion",
    "ko/posts": "baking_forum doctors_answers petitions",
    "ko": "sites",
    "ko/web": "naver_news",
    "language": "hplt lingua",
}


def needed_files() -> list[Path]:
    pages = [Path("pages", f"{name}.parquet") for name in PAGES.split()]
    texts = [Path("train", folder, f"{name}.jsonl.gz") for folder, names in TEXTS.items() for name in names.split()]
    return pages + texts


def main(data: Path) -> None:
    missing = [file for file in needed_files() if not (data / file).is_file() or not (data / file).stat().st_size]
    if missing:
        typer.echo(
            f"These files are missing or empty in {data}. docs/training.md says where each comes from.", err=True
        )
        typer.echo("\n".join(f"  {file}" for file in missing), err=True)
        raise typer.Exit(1)
    typer.echo(f"{data} holds all {len(needed_files())} files.")


if __name__ == "__main__":
    typer.run(main)
