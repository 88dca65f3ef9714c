kind: parts
title: Flag the odd readings
topic: Without labels
generator: anomalies.outliers
