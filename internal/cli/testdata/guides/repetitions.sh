awk 'BEGIN {
	print "frame,knee"
	for (t = 0; t < 280; t++) print t "," 130 + 40 * (t < 20 || t >= 260 ? 1 : cos((t - 20) * 6.2832 / 40)) + sin(t * t)
}' >squats.csv
printf 'name,count\nsquats.mp4,6\n' >counts.csv
