# The defaults of lpdata 0.1. By them the migration tells which settings of a stored dump its owner had chosen.
url:
  blocklists: []
  categories: [adult, dating, gambling, malware, phishing]
  allowlists: []
  word_rules: [adult, gambling]
extract:
  engine: blocks
  model: bundled:extractor
  max_megabytes: 16
  max_depth: 2000
  max_attributes: 1000
  max_tags: 500000
  cpu_seconds: 10
  memory_megabytes: 1024
optout:
  signals: [noai, tdm_reservation]
language:
  keep: [en, ko]
  model: bundled:language
  aliases: {eng_Latn: en, kor_Hang: ko}
  min_score: 0.65
  trust_cld2: true
  cld2_languages: [en, ko, de, es, fr, it, ja, nl, pl, pt, ru, zh]
lines:
  min_pages: 3
  min_own_share: 0.5
  group_megabytes: 32
heuristics:
  notices:
    - '(please|must|need to|have to) (enable|activate|turn on) (javascript|cookies)'
    - 'must have javascript enabled|javascript (is|seems to be|must be) (currently )?(disabled|enabled|turned off) (in|on|for) '
    - '(this|our) (web ?site|site|page) (requires javascript|uses cookies)|your (web )?browser does not support '
    - '(^|\. )we use cookies|you (agree|consent) to (our|the) use of (all )?cookies'
    - '^\W*((privacy|cookies?) (policy|settings|notice)\W*|terms (of (use|service)|(and|&) conditions)\W*){2,}$'
    - '(자바 ?스크립트|javascript)[를가] (활성화|허용|지원하는|비활성화).*(주세요|십시오|바랍니다|있습니다)'
    - '(사이트|당사|저희)[는은].*쿠키를 사용합니다|브라우저[가는].*지원하지 않습니다'
    - '무단 ?(전재|복제).*(배포|복제|전재).*금(지|합니다)[^가-힣]*$'
  longest_notice: 300
  remove_citation_marks: true
  stop_words:
    default: []
    en: [the, be, to, of, and, that, have, with]
    ko: [-은, -는, -이, -가, -을, -를, -의, -에, -로, -다, -요]
  enough_prose: 2000
  rules:
    min_words: {default: 35, en: 50, ko: 35}
    max_words: {default: 100000, en: 100000, ko: 100000}
    max_lorem_ipsum: {default: 0, en: 0, ko: 0}
    max_curly_braces: {default: 0.02, en: 0.02, ko: 0.02}
    max_broken_characters: {default: 0.02, en: 0.02, ko: 0.01}
    max_hash_signs: {default: 0.1, en: 0.1, ko: 0.1}
    max_ellipses: {default: 0.1, en: 0.1, ko: 0.1}
    min_word_length: {default: null, en: 3, ko: 2.63}
    max_word_length: {default: null, en: 10, ko: 11.84}
    min_alphabetic_words: {default: 0.67, en: 0.8, ko: 0.67}
    min_stop_words: {default: 2, en: 2, ko: 2}
    min_sentences: {default: null, en: 1, ko: 0}
    max_bullet_lines: {default: 0.92, en: 0.9, ko: 0.92}
    max_ellipsis_lines: {default: 0.3, en: 0.3, ko: 0.3}
    min_punctuated_lines: {default: 0.05, en: 0.09, ko: 0.05}
    max_short_lines: {default: 0.94, en: 0.73, ko: 0.94}
    max_duplicate_paragraphs: {default: 0.3, en: 0.3, ko: 0.3}
    max_duplicate_paragraph_characters: {default: 0.2, en: 0.2, ko: 0.2}
    max_duplicate_lines: {default: 0.36, en: 0.3, ko: 0.36}
    max_duplicate_line_characters: {default: 0.22, en: 0.22, ko: 0.2}
    max_top_2gram: {default: 0.2, en: 0.2, ko: 0.2}
    max_top_3gram: {default: 0.23, en: 0.23, ko: 0.18}
    max_top_4gram: {default: 0.2, en: 0.2, ko: 0.17}
    max_duplicate_5grams: {default: 0.46, en: 0.46, ko: 0.29}
    max_duplicate_6grams: {default: 0.42, en: 0.42, ko: 0.28}
    max_duplicate_7grams: {default: 0.39, en: 0.39, ko: 0.26}
    max_duplicate_8grams: {default: 0.37, en: 0.37, ko: 0.25}
    max_duplicate_9grams: {default: 0.36, en: 0.36, ko: 0.24}
    max_duplicate_10grams: {default: 0.36, en: 0.36, ko: 0.23}
minhash:
  bands: 14
  rows: 8
  shingle_words: 5
  min_similarity: 0.8
  scope: corpus
uniblock:
  models: {en: "bundled:uniblock-en", ko: "bundled:uniblock-ko"}
  min_score: {default: null, en: null, ko: null}
quality:
  models:
    en: bundled:quality-en
    ko: bundled:quality-ko
  max_junk: {default: 0.5, en: 0.1, ko: 0.2}
  min_score: {default: 0.0}
domain:
  models:
    en: bundled:domain-en
    ko: bundled:domain-ko
  keep: null
decontaminate:
  benchmarks: {}
  ngram_words: {default: 13, ko: 8}
  min_words: 8
plugins: []
pii:
  kinds: [email, phone, ip, card, ssn, rrn]
tokens:
  tokenizer: null
run:
  max_unreachable_shards: 0
  file_megabytes: 512
  task_megabytes: 256
  keep_work_dumps: 2
  core_hour_price: 0.084
storage:
  endpoint_url: null
  timeout_seconds: 30
  patience_seconds: 120
  throttled_patience_seconds: 300
  requests_per_second: 50
  lease_seconds: 30
commoncrawl:
  base_url: https://data.commoncrawl.org
  index_url: https://index.commoncrawl.org/collinfo.json
