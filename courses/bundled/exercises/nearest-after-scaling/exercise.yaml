kind: choice
title: Who is nearest?
topic: Nearest neighbours
generator: neighbours.scaled_neighbour
