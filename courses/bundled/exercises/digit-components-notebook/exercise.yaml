kind: notebook
title: Squeeze the digits
topic: PCA and neural networks
prompt: |
  Work out principal components yourself, squeeze pictures through them, and use what is lost to spot a picture that is no
  digit. It follows on from lesson 22, and uses the handwritten digits of Alpaydin and Kaynak.
source: digit-components.ipynb
