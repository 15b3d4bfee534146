"""The geometry of a map of polygons. Only this package imports shapely, and only a map with shapes loads it."""
