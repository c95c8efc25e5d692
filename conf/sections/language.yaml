language:
  keep: [en, ko]  # as the model labels them; write "no" in quotes, or YAML reads it as false
  model: bundled:language  # or a folder from `lpdata train language`, any fastText file, or hf://OWNER/NAME
  aliases: {eng_Latn: en, kor_Hang: ko}  # renames a model's labels; these are the names in GlotLID and NLLB
  min_score: 0.65  # FineWeb's value
  trust_cld2: true  # don't parse a page in which Common Crawl's detector was sure, and found no kept language
  # CLD2 is trusted only while every kept language stands here, since it lacks some and names others differently
  cld2_languages: [en, ko, de, es, fr, it, ja, nl, pl, pt, ru, zh]
