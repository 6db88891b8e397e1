"""From an Altair chart and its frames to a Vega spec and posters."""
