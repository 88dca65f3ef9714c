kind: click
title: Find the anomaly
topic: Without labels
generator: anomalies.isolated_point
