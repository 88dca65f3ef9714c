kind: blanks
title: A mean across machines
topic: Text, and data at scale
generator: big_data.map_and_reduce
