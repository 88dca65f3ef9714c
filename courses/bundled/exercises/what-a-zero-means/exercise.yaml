kind: choices
title: A weight of zero
topic: Regularisation
prompt: >-
  A lasso predicts blood sugar from standardised features. It gives waist size a large weight, and body mass index
  a weight of exactly zero. The two features are strongly correlated. Tick everything that follows.
options:
  - {text: This fitted model's predictions do not depend on body mass index, correct: true}
  - text: Body mass index is unrelated to blood sugar in these patients
    mistake: zero taken for no relation
    feedback: It may be closely related, and merely add little once waist size is known.
  - text: A lasso fitted to another sample would make the same choice
    mistake: selection taken to be stable
    feedback: Between two features that say much the same, a few patients can tip the choice.
  - text: Ridge regression would also give it a weight of exactly zero
    mistake: ridge taken to select
    feedback: Ridge tends to share the weight between correlated features.
solution: >-
  A zero takes the feature out of this model, and says no more. The lasso often keeps one of two similar features, and
  which one is partly chance. Ridge would keep both.
