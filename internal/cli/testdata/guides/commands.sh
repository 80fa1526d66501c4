printf '%s\n' calls 2 1 3 0 2 1 9 12 8 11 10 13 1 2 0 3 1 2 10 9 12 11 >counts.csv
