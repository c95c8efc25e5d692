# Every setting of lpdata, with its default. Change one with --set KEY=VALUE, or in a file given to --config.
# Each stage also takes `enabled: false`. `make defaults` writes this reference from the code, and no run reads it.

url:
  # These are UT1 folders or tarballs, or files of domains and URLs. None is bundled, because UT1 changes daily.
  blocklists: []
  # These UT1 categories are blocked. The default spares bank, financial, bitcoin, drogue and sexual_education, which
  # hold finance and medicine, and mixed_adult, which lists general sites such as vice.com.
  categories: [adult, dating, gambling, malware, phishing]
  # The domains and URLs in these files pass both the blocklists and the word rules.
  allowlists: []
  # These narrow rules on the words of an address need no list.
  word_rules: [adult, gambling]

language:
  # Documents in these languages are kept. The codes are the model's labels.
  keep: [en, ko]
  # This may also name a folder from `lpdata train language`, any fastText file, or hf://OWNER/NAME.
  model: bundled:language
  # These rename a model's labels. The defaults cover the names in GlotLID and NLLB.
  aliases: {eng_Latn: en, kor_Hang: ko}
  # A document is dropped if the model is less sure of its language. The default is FineWeb's.
  min_score: 0.65
  # A page is not parsed if Common Crawl's detector, CLD2, was sure of its languages and found no kept one.
  trust_cld2: true
  # CLD2 is trusted only while every kept language stands here, since it lacks some and names others differently.
  cld2_languages: [en, ko, de, es, fr, it, ja, nl, pl, pt, ru, zh]

domain:
  # Each kept language needs a model. With null, all of a language's documents are filed under `other`.
  models: {en: bundled:domain-en, ko: bundled:domain-ko}
  # These domains stand beside those of a language's model, such as {en: [energy-en]}. Each is a folder from `lpdata
  # train domain --add`.
  added: {}
  # Only these domains are written, such as [finance, law, medical]. With null, every domain is, `other` too.
  keep: null
  # A document is filed under `other` if the model is less sure of its domain, such as {law: 0.8}. The key `default`,
  # or one number, serves every domain.
  min_score: {}
  # A site's other pages have at most this share in a page's verdict, so they settle only doubtful cases.
  site_weight: 0.3
  # Where `keep` leaves `other` out, pages that are plainly in no kept domain are dropped before they are parsed, or
  # just after.
  early_look: true

pdf:
  # A larger file is refused. Common Crawl cuts payloads at 5 MiB.
  max_megabytes: 128
  # A longer file is refused before any page is read.
  max_pages: 3000
  # A file is dropped as a scan if more of its pages are pictures. Up to this share, those pages are left out.
  max_scanned_share: 0.5
  # A file is dropped if its fonts misname more of its characters. Up to this share, U+FFFD stands for them.
  max_unknown_share: 0.05
  # This model says whether a line of Korean was broken at a space or inside a word.
  spacing_model: bundled:spacing-ko
  # These words tell a broken word from a real hyphen, where the document's own spelling does not.
  lexicon: bundled:lexicon-en
  # This limit and the next are the last resort, for a file that passes those above and still stalls the reader.
  cpu_seconds: 60.0
  memory_megabytes: 1024

extract:
  # `blocks` is the learned block classifier. `trafilatura` costs about thirty times as much.
  engine: blocks
  # This names a folder written by `lpdata train extractor`.
  model: bundled:extractor
  # A page that is larger after decompression is refused. Common Crawl cuts payloads at 5 MiB.
  max_megabytes: 16
  # The parser's time is quadratic in the nesting of tags. Real pages stay far below this, even with tags left open.
  max_depth: 2000
  # The parser's time is also quadratic in the number of attributes on one tag.
  max_attributes: 1000
  # This bounds the parser's memory. A 5 MiB table of short cells has about this many tags.
  max_tags: 500000
  # This limit and the next are the last resort, for a page that passes those above and still stalls the parser.
  cpu_seconds: 10.0
  memory_megabytes: 1024

optout:
  # Each is read from a page's headers and meta tags. They are the robots rule noai, tdm-reservation: 1,
  # Content-Usage: train-ai=n, Content-Signal: ai-train=no, and a noindex, none or noarchive that names CCBot.
  signals: [noai, tdm_reservation, content_usage, content_signal, crawler_tag]

pii:
  # Each is replaced by its name in capitals, such as [EMAIL]. ssn is a US Social Security number, rrn a Korean
  # resident registration number, account a bank account and licence a driving licence. Names and street addresses are
  # not masked.
  kinds: [email, phone, ip, card, ssn, rrn, account, passport, licence]

lines:
  # A line can be boilerplate once it opens, or closes, this many different pages of a site. Two can be chance.
  min_pages: 3
  # A page with less text of its own is a near-copy: what it shares is not counted as boilerplate, and MinHash
  # decides.
  min_own_share: 0.5
  # A larger site is split into random groups of this size, which bounds a task's memory.
  group_megabytes: 32.0

heuristics:
  # A line that matches one of these RE2 patterns, in any case, is removed. They are narrower than C4's, which take
  # any line with "privacy policy" or "javascript", and so the heart of a page on data protection law. A line stays if
  # it quotes the notice or reports on it.
  notices:
    - (please|you(['’]ll| will| may)? (must|need to|have to)) (enable|activate|turn on) (javascript|cookies)
    - 'must have javascript enabled|javascript (is|seems to be|must be) (currently )?(disabled|enabled|turned off) (in|on|for) '
    - '(this|our) (web ?site|site|page) (requires javascript|uses cookies)|your (web )?browser does not support '
    - (^|\. )we use cookies|you (agree|consent) to (our|the) use of (all )?cookies
    - ^\W*((privacy|cookies?) (policy|settings|notice)\W*|terms (of (use|service)|(and|&) conditions)\W*){2,}$
    - (자바 ?스크립트|javascript)[를가] (활성화|허용|지원하는|비활성화).*(주세요|십시오|바랍니다|있습니다)
    - (사이트|당사|저희)[는은].*쿠키를 사용합니다|브라우저[가는].*지원하지 않습니다
    - 무단 ?(전재|복제).*(배포|복제|전재).*금(지|합니다)[^가-힣]*$
  # In characters. A longer line is prose that quotes a notice.
  longest_notice: 300
  # [edit] and [citation needed] are removed, and so is [12] after a sentence, unless it is a pinpoint or the text has
  # the notes that such marks point to.
  remove_citation_marks: true
  # Gopher's, and Korean particles: `-는` is any word with that ending. With no list, min_stop_words is off.
  stop_words:
    default: []
    en: [the, be, to, of, and, that, have, with]
    ko: [-은, -는, -이, -가, -을, -를, -의, -에, -로, -다, -요]
  # With this many characters in paragraphs of prose, a page is spared the rules on layout, which would drop an
  # analysis for the long table or list beside it. null spares none.
  enough_prose: 1000
  # A document that is mostly a table of figures, such as a fund's holdings or a list of fees, is spared the rules on
  # layout, sentences and repetition. Its rows must have names, and it must have running text or a telling title.
  spare_schedules: true
  # For a page with `enough_prose`, the thresholds on duplicates are multiplied by this. A headnote repeats its
  # judgment, and a statute its formulas. With 20,000 characters of prose they are multiplied twice, up to 0.8.
  repetition_leeway: 2.0
  # Each is Gopher's, C4's or FineWeb's threshold, loosened to keep specialist text. docs/heuristics.md defines the
  # measures. null turns a rule off. `default` is the looser of the two, or off where the measure depends on the
  # script.
  rules:
    min_words: {default: 25.0, en: 50.0, ko: 25.0}
    max_words: {default: 2000000.0, en: 2000000.0, ko: 2000000.0}
    max_lorem_ipsum: {default: 0.0005, en: 0.0005, ko: 0.0005}
    max_curly_braces: {default: 0.02, en: 0.02, ko: 0.02}
    max_broken_characters: {default: 0.02, en: 0.02, ko: 0.01}
    max_hash_signs: {default: 0.1, en: 0.1, ko: 0.1}
    max_ellipses: {default: 0.1, en: 0.1, ko: 0.1}
    min_word_length: {default: null, en: 3.0, ko: 2.3}
    max_word_length: {default: null, en: 10.0, ko: 12.05}
    min_alphabetic_words: {default: 0.66, en: 0.8, ko: 0.66}
    min_stop_words: {default: 2.0, en: 2.0, ko: 2.0}
    min_sentences: {default: null, en: 1.0, ko: 0.0}
    max_bullet_lines: {default: 0.92, en: 0.9, ko: 0.92}
    max_ellipsis_lines: {default: 0.34, en: 0.3, ko: 0.34}
    min_punctuated_lines: {default: 0.05, en: 0.09, ko: 0.05}
    max_short_lines: {default: 0.94, en: 0.73, ko: 0.94}
    max_duplicate_paragraphs: {default: 0.3, en: 0.3, ko: 0.3}
    max_duplicate_paragraph_characters: {default: 0.2, en: 0.2, ko: 0.2}
    max_duplicate_lines: {default: 0.36, en: 0.3, ko: 0.36}
    max_duplicate_line_characters: {default: 0.22, en: 0.22, ko: 0.2}
    max_top_2gram: {default: 0.2, en: 0.2, ko: 0.2}
    max_top_3gram: {default: 0.23, en: 0.23, ko: 0.2}
    max_top_4gram: {default: 0.2, en: 0.2, ko: 0.2}
    max_duplicate_5grams: {default: 0.46, en: 0.46, ko: 0.35}
    max_duplicate_6grams: {default: 0.42, en: 0.42, ko: 0.33}
    max_duplicate_7grams: {default: 0.39, en: 0.39, ko: 0.31}
    max_duplicate_8grams: {default: 0.37, en: 0.37, ko: 0.3}
    max_duplicate_9grams: {default: 0.36, en: 0.36, ko: 0.29}
    max_duplicate_10grams: {default: 0.36, en: 0.36, ko: 0.28}

minhash:
  # The defaults are FineWeb's. With them, two documents share a band with probability 0.9996 at similarity 0.9, 0.92
  # at 0.8 and 0.05 at 0.5.
  bands: 14
  rows: 8
  shingle_words: 5
  # Sharing a band is not enough: the signatures must agree too, which spares pages that only share a template.
  min_similarity: 0.8
  # With `corpus`, copies of what other dumps published are dropped too. With `dump`, each dump stands by itself.
  scope: corpus

uniblock:
  # Each kept language needs a folder from `lpdata train uniblock`. With null, the language is not scored.
  models: {en: bundled:uniblock-en, ko: bundled:uniblock-ko}
  # Log-likelihoods differ in scale from model to model, so null takes the threshold stored in the model, which keeps
  # 99.9% of its held-out clean text.
  min_score: {default: null, en: null, ko: null}

unwanted:
  # Leave a rule out to turn it off. The rules know English and Korean.
  rules: [error_page, paywall, listing, adult, gambling]
  # In bytes. A longer text is never an error page or a paywall's stub, though it may quote one or end in a pitch.
  longest_stub: 1200
  # An adult or gambling page has a larger share of its trade's words. Those of law, medicine and finance count
  # against them, so a judgment on an online casino and advice on sexual health stay.
  max_trade_words: 0.02

quality:
  # Each kept language needs a model. With null, a language's documents are kept unscored.
  models: {en: bundled:quality-en, ko: bundled:quality-ko}
  # This drops spam, word salad and keyword stuffing. Scores differ from model to model, so null takes the threshold
  # stored in the model. docs/models/quality.md shows what each value keeps.
  max_junk: {default: null, en: null, ko: null}
  # Scores compare best within a domain, so it is better to sort the corpus by `quality_score` than to cut here.
  min_score: {default: 0.0}
  # A site whose pages are mostly junk or mass-produced is dropped. This needs a model that was shown farms.
  farms:
    enabled: true
    min_pages: 10
    max_suspect_pages: 0.5
    allow: []
    institutions: [.gov, .mil, .edu, .int, europa.eu, gov.uk, ac.uk, nhs.uk, gov.au, edu.au, gc.ca, canada.ca, govt.nz, ac.nz, gov.ie, gov.in, gov.sg, gov.za, go.kr, ac.kr, korea.kr]
    shared_platforms: [medium.com, linkedin.com, reddit.com, quora.com, youtube.com, facebook.com, github.com, dev.to, hubpages.com, vocal.media, steemit.com, scribd.com, naver.com, daum.net]

decontaminate:
  # Each benchmark has a name, and a file or folder: {medqa: benchmarks/medqa.jsonl}.
  benchmarks: {}
  # A document that shares this many words in a row with a benchmark is dropped. 13 is GPT-3's value. A Korean word
  # includes its particles, so 8 say about as much.
  ngram_words: {default: 13, ko: 8}
  # A shorter passage must appear whole, and one shorter than this is ignored: it would match by chance.
  min_words: 8

versions:
  # With `newest`, a later capture of an address that holds the same document, revised, replaces the earlier one. With
  # `all`, every version stays.
  keep: newest

tokens:
  # This names a tokenizer.json, or a folder that holds one. Without it the tokens column is null, because counts
  # differ from model to model.
  tokenizer: null

# These are stages of your own, such as `- {stage: "my_stages:NoCoupons", settings: {max_mentions: 3}}`.
plugins: []

input:
  text: text
  # With null, the address is looked for under its usual names, such as `url`, `uri` and `link`.
  url: null
  # This is when the document was fetched. With null, it is looked for under names such as `date` and `ts`.
  date: null
  # This becomes `source_id`. With null, it is looked for under names such as `id` and `doc_id`.
  id: null
  # These further columns go into the corpus, as masked text. Write `meta.lang as source_language` to rename one.
  carry: []

run:
  # A run fails if more shards than this cannot be read. The manifest names those that were left out.
  max_unreachable_shards: 0
  # A corpus file holds about this much text, which zstd shrinks to about a third.
  file_megabytes: 512.0
  # A task gets about this much text, and the number of tasks follows from that.
  task_megabytes: 256.0
  # `sync` keeps the working files of this many recent dumps.
  keep_work_dumps: 2
  # The report and `estimate` use this price, in dollars. The default is the LP paper's $0.67 for eight cores.
  core_hour_price: 0.084

storage:
  # This names an S3 server other than AWS. With null, AWS_ENDPOINT_URL and ~/.aws/config decide.
  endpoint_url: null
  # A connection that is silent for this long is dropped, and the request is repeated.
  timeout_seconds: 30.0
  # A request is retried until it has made no progress for this long. The default outlasts a server's restart.
  patience_seconds: 120.0
  # This patience applies when the server asks to slow down, which is routine at Common Crawl.
  throttled_patience_seconds: 300.0
  # All workers together send at most this many requests to HTTP servers and s3://commoncrawl. A shard is one request.
  requests_per_second: 50.0
  # At most this many of a crawl's files are read over HTTP at once, as Common Crawl asks. S3 has no such limit.
  crawl_connections: 10
  # The next run waits this long for the S3 lock of one that died. A live run renews it six times as often.
  lease_seconds: 30.0
  # A large run stops after its first shards if the executors' disks cannot hold its shuffle. Turn this off for a
  # cluster that grows during the run, or that shuffles through a remote service.
  check_shuffle_space: true

commoncrawl:
  # The default needs no account. In AWS us-east-1, use s3://commoncrawl.
  base_url: https://data.commoncrawl.org
  # `cc:latest` and `sync` read the list of crawls from here.
  index_url: https://index.commoncrawl.org/collinfo.json
