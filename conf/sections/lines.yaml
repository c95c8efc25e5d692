lines:
  # A line is boilerplate once it opens, or closes, this many different pages of a site. Two can be chance.
  min_pages: 3
  # A page with less text of its own is a near-copy: what it shares is not counted as boilerplate, and MinHash decides.
  min_own_share: 0.5
  # A larger site is split into random groups of this size, which bounds a task's memory.
  group_megabytes: 32
