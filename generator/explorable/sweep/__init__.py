"""Running every step at every setting."""
