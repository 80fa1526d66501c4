# The guide uses only examples/nile.csv.
