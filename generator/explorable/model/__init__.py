"""What authors write with: controls, steps, figures and the layers of a chart."""
