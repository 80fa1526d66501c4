# The tutorial uses examples/weather.json.
