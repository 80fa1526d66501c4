# Simulated pumps that heat up and shake as they wear. The last few of the fleet are still running.
pumps() {
	awk -v seed="$1" -v failed="$2" 'BEGIN {
		srand(seed); print "pump,cycle,heat,vibration,broke"
		for (pump = 1; pump <= 12; pump++) {
			life = 35 + int(20 * rand()); base = 60 + 5 * rand(); rows = pump <= failed ? life : life - 10
			for (t = 1; t <= rows; t++) print "p" pump "," t "," base + 15 * (t / life) ^ 3 + rand() "," 1 + (t / life) ^ 4 + rand() / 5 "," (t == life)
		}
	}'
}
pumps 1 9 >fleet.csv
pumps 2 0 | cut -d, -f1-4 >in-service.csv
for _ in {1..12}; do echo 10; done >left.txt
