kind: ordering
title: Rank features by correlation
topic: Preparing data
generator: preparation.rank_by_correlation
