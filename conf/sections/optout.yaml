optout:
  # noai in a robots meta tag or an X-Robots-Tag header; tdm-reservation: 1 in a meta tag or a header.
  signals: [noai, tdm_reservation]
