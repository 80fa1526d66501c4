# The guide simulates its own data.
