"""What a record is: its columns, its id and the batches that carry it."""
