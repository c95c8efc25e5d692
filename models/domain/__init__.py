"""A domain model is a regularised linear model over the words of a document, stored as fastText."""

KIND = "domain"
OTHER = "other"
