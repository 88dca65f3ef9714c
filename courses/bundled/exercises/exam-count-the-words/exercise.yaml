kind: grid
title: Count the words
topic: Text, and data at scale
generator: words.word_counts
points: 2
