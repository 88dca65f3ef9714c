kind: number
title: Under the bell
topic: Probability
generator: probability.normal_share
