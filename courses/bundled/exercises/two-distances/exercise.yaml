kind: parts
title: How far apart are two patients?
topic: Nearest neighbours
generator: neighbours.distances
