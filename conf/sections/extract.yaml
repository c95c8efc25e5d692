extract:
  # `blocks` is the learned block classifier. `trafilatura` costs about thirty times as much.
  engine: blocks
  # A folder written by `lpdata train extractor`.
  model: bundled:extractor
  # Of a page, after any decompression. Common Crawl cuts payloads at 5 MiB.
  max_megabytes: 16
  # The parser's time is quadratic in these two. Real pages stay far below them, even with tags left open.
  max_depth: 2000
  max_attributes: 1000
  # Bounds the parser's memory. A 5 MiB table of short cells has about this many.
  max_tags: 500000
  # The last resort, for a page that passes the limits above and still stalls or exhausts the parser.
  cpu_seconds: 10
  memory_megabytes: 1024
