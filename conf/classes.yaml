# What `lpdata label` tells the model. Copy this file, and add or change classes.
# Names that are all numbers are grades, which `lpdata train quality` reads.
question: >-
  Would a specialist want this page in a training corpus for their field?
  A page that fits two fields gets the one that it spends most words on.
classes:
  finance: >-
    Money and markets: banks, investment, company results and deals, insurance, tax, accounting, household finance
    and economic policy. Not management advice, marketing, gambling, or advertising for other goods.
  law: >-
    Legislation, judgments, lawsuits and trials, legal analysis and advice, and lawyers' practice.
    Not a site's own terms or privacy page, crime news without a legal proceeding, or party politics.
  medical: >-
    Diseases, treatment, drugs, dentistry, biomedical research, public and mental health, and health services.
    Not fitness, recipes, beauty, pets, general biology, or advertising for supplements.
  other: Everything else, and keyword spam on any subject.
