# Simulated readings of some units, in a file for each of three days.
mkdir days
for day in 0 1 2; do
	awk -v seed=$day 'BEGIN { srand(seed); print "unit,x"; for (row = 0; row < 600; row++) print int(row / 200) "," int(row / 40) % 2 * 3 + rand() }' >days/$day.csv
done
