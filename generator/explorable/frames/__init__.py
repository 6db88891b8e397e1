"""The stored form of results: settings, records, chunks, and how to read them back."""
