"""Importing the author's modules and describing what they define."""
