"""Coverage-guided fuzzers for the code that reads untrusted bytes. They need `pip install atheris`."""
