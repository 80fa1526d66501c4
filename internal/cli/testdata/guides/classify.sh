# Simulated gestures: circles drawn either way, at uneven speeds.
draw() {
	awk -v seed="$1" 'BEGIN {
		srand(seed); split("clockwise anticlockwise", name); print "take,x,y,gesture"
		for (take = 0; take < 10; take++) for (t = 0; t < 6.3; t += 0.4 + rand() / 2)
			print "t" take "," cos(t) + rand() / 4 "," (take % 2 * 2 - 1) * sin(t) + rand() / 4 "," name[take % 2 + 1]
	}'
}
draw 1 >gestures.csv
draw 2 >others.csv
draw 3 | cut -d, -f1-3 >new.csv
