commoncrawl:
  base_url: https://data.commoncrawl.org  # needs no account; in AWS us-east-1, use s3://commoncrawl
  index_url: https://index.commoncrawl.org/collinfo.json  # the list of crawls, for cc:latest and sync
