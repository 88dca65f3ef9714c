kind: number
title: Weigh a word
topic: Text, and data at scale
generator: words.tf_idf
