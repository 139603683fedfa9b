"""The reader beside its peers, on screens whose text is known: `python -m benchmarks.reader`."""
