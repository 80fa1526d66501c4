# The README uses the examples.
