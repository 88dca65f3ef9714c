kind: parts
title: Which model is calibrated?
topic: Calibration and costs
generator: decisions.which_calibrated
