storage:
  endpoint_url: null  # of an S3 server other than AWS; null leaves it to AWS_ENDPOINT_URL and ~/.aws/config
  timeout_seconds: 30  # a connection that is silent for this long is dropped, and the request repeated
  patience_seconds: 120  # of retries without progress; outlasts a server's restart
  throttled_patience_seconds: 300  # the same when the server asks to slow down, which is routine at Common Crawl
  requests_per_second: 50  # to HTTP servers and s3://commoncrawl, by all workers together; a shard is one request
  lease_seconds: 30  # how long the next run waits for the S3 lock of one that died; renewed six times as often
