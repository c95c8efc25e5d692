heuristics:
  # A line that matches one of these RE2 patterns, in any case, is removed. They are narrower than C4's, which
  # take any line with "privacy policy" or "javascript", and so the heart of a page on data protection law.
  notices:
    - '(please|must|need to|have to) (enable|activate|turn on) (javascript|cookies)'
    - 'must have javascript enabled|javascript (is|seems to be|must be) (currently )?(disabled|enabled|turned off) (in|on|for) '
    - '(this|our) (web ?site|site|page) (requires javascript|uses cookies)|your (web )?browser does not support '
    - '(^|\. )we use cookies|you (agree|consent) to (our|the) use of (all )?cookies'
    - '^\W*((privacy|cookies?) (policy|settings|notice)\W*|terms (of (use|service)|(and|&) conditions)\W*){2,}$'
    - '(자바 ?스크립트|javascript)[를가] (활성화|허용|지원하는|비활성화).*(주세요|십시오|바랍니다|있습니다)'
    - '(사이트|당사|저희)[는은].*쿠키를 사용합니다|브라우저[가는].*지원하지 않습니다'
    - '무단 ?(전재|복제).*(배포|복제|전재).*금(지|합니다)[^가-힣]*$'
  # In characters. A longer line is prose that quotes a notice.
  longest_notice: 300
  # Removes [12] after a sentence, [edit] and [citation needed].
  remove_citation_marks: true
  # Gopher's, and Korean particles: `-는` is any word with that ending. With no list, min_stop_words is off.
  stop_words:
    default: []
    en: [the, be, to, of, and, that, have, with]
    ko: [-은, -는, -이, -가, -을, -를, -의, -에, -로, -다, -요]
  # With this many characters in paragraphs of prose, a page is spared the rules on layout, which would drop an
  # analysis for the long table or list beside it. null spares none.
  enough_prose: 2000
  # Each is Gopher's, C4's or FineWeb's threshold, loosened by scripts/fit_heuristics.py until it drops at most 0.5%
  # of any specialist source. docs/heuristics.md defines the measures. null turns a rule off. `default` is the looser
  # of the two, or off where the measure depends on the script.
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
