"""Good and Bad KenLM (the teacher) label text, and a fastText classifier (the student) learns their labels."""
