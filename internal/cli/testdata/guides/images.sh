# The guide uses only examples/shapes.png and its mask.
