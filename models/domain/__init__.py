"""Domain classification: a regularised linear model over the words of an excerpt, stored and run as fastText."""

KIND = "domain"
OTHER = "other"
