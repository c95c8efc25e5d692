# For whole Common Crawl dumps: lpdata sync --output DIR --config conf/commoncrawl.yaml
url:
  # The UT1 blocklist (Université Toulouse Capitole, CC BY-SA), for the categories in url.categories. It changes
  # daily, and a changed list makes a run extract every shard again, so it is fetched once, into ~/.cache/lpdata.
  # Where the driver's disk does not outlive a run, copy the file to S3 and name that copy.
  blocklists: [https://dsi.ut-capitole.fr/blacklists/download/blacklists.tar.gz]
