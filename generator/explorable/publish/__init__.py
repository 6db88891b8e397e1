"""Gathering the output and putting it in place."""
