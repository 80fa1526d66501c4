# Three phases of 100 rows each, again and again, under noise.
simulate() {
	awk -v seed="$1" 'BEGIN {
		srand(seed); split("idle cut cool", name); print "current,vibration,phase"
		for (row = 0; row < 900; row++) { k = int(row / 100) % 3; print k + 3 * rand() "," (k == 1) + 2 * rand() "," name[k + 1] }
	}'
}
simulate 1 >mill.csv
simulate 2 >others.csv
awk 'BEGIN {
	srand(3); print "sit,walk,truth"
	for (row = 0; row < 400; row++) { k = int(row / 50) % 2; p = row < 5 ? 0.1 : 0.3 * k + 0.7 * rand(); print 1 - p "," p "," (k ? "walk" : "sit") }
}' >labelled-outputs.csv
cut -d, -f1,2 labelled-outputs.csv >outputs.csv
