kind: parts
title: Fill a test row's gaps
topic: Preparing data
generator: preparation.impute
