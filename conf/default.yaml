# Every setting of lpdata, with its default. Change one with --set KEY=VALUE, or in a file given to --config.
# Each stage also takes `enabled: false`.

# Stages of your own, such as `- {stage: "my_stages:NoCoupons", settings: {max_mentions: 3}}`.
plugins: []

run:
  max_unreachable_shards: 0  # more than this fail the run; the manifest names those that were left out
  file_megabytes: 512  # of text in a corpus file, which zstd makes about a third of that
  task_megabytes: 256  # of text in a task; the number of tasks follows from it
  keep_work_dumps: 2  # sync keeps the working files of this many recent dumps
  core_hour_price: 0.084  # in dollars, for the report and for estimate: the LP paper's $0.67 for eight cores
