"""Deciding what is still valid, and keeping it."""
