kind: number
title: Count the people
generator: generator.py
