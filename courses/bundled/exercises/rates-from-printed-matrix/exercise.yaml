kind: parts
title: Read scikit-learn's matrix
topic: The confusion matrix
generator: matrices.from_matrix
parameters: {layout: scikit-learn, rates: [sensitivity, precision]}
