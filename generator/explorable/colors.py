"""The theme's colours, told apart with any colour vision. A chart that uses them follows the dark theme."""

blue = "#2271b8"
orange = "#dd6b10"
green = "#0e9172"
purple = "#a8569b"
sky = "#56b4e9"
gold = "#c9a400"
red = "#b3263e"
ink = "#1e2430"
muted = "#5d6675"
faint = "#b4bbc6"
grid = "#e7e9ee"
paper = "#ffffff"
blue_tint = "#dcebf8"
orange_tint = "#fde8d3"

categories = (blue, orange, green, purple, sky, gold, red, muted)

# Ramps for surfaces are translucent, so that one image suits a light and a dark page.
diverging = ("#2f86d68c", "#9aa0aa14", "#f082218c")
sequential = ("#2f86d60a", "#2f86d673", "#6a4fc4bf")
