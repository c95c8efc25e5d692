url:
  # UT1 folders or tarballs, or files of domains and URLs. None is bundled: UT1 changes daily.
  blocklists: []
  # The UT1 categories to block. Not bank, financial, bitcoin, drogue or sexual_education, which hold finance and
  # medicine, nor mixed_adult, which lists general sites such as vice.com.
  categories: [adult, dating, gambling, malware, phishing]
  # Files of domains and URLs that pass both the blocklists and the word rules.
  allowlists: []
  # Narrow rules on the words of an address, which need no list.
  word_rules: [adult, gambling]
