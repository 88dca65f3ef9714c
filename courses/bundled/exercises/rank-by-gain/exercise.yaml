kind: ordering
title: Rank features by gain
topic: Preparing data
generator: preparation.rank_by_gain
