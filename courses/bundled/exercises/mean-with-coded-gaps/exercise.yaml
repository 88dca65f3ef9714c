kind: number
title: A column with gaps
topic: Looking at data
generator: summaries.mean_with_gaps
