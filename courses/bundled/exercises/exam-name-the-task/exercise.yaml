kind: choice
title: Name the task
topic: What learning is
generator: framing.name_the_task
points: 2
