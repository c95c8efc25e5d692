pii:
  # Each is replaced by its name in capitals, such as [EMAIL]. ssn is a US Social Security number, and rrn a Korean
  # resident registration number. Names and street addresses are not masked.
  kinds: [email, phone, ip, card, ssn, rrn]
