"""The early look guesses from a page's raw bytes whether the domain models could want it, before it is parsed."""

KIND = "early-look"
