# The guide uses the examples.
