# Simulated recordings of three activities, with a third of the rows unlabelled.
record() {
	awk -v seed="$1" 'BEGIN {
		srand(seed); split("sit walk run", name); print "recording,x,y,z,activity"
		for (bout = 0; bout < 12; bout++) for (row = 0; row < 300; row++) {
			k = (bout * bout + int(bout / 2)) % 3; phase += 0.3 * k; swing = k > 0
			print int(bout / 6) "," swing * sin(phase) + rand() / 2 "," swing * cos(phase) + rand() / 2 "," 1 + rand() / 2 "," (row >= 50 && row < 250 ? name[k + 1] : "")
		}
	}'
}
record 1 >labelled.csv
record 2 >others.csv
record 3 | cut -d, -f2-4 >today.csv
