kind: click
title: Read a histogram
topic: Looking at data
generator: summaries.median_bar
