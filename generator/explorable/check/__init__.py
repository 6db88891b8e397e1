"""Comparing a fresh computation with what is published."""
