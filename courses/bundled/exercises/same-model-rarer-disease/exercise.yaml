kind: choices
title: The same model, a rarer disease
topic: Calibration and costs
prompt: >-
  A model moves from a clinic where 30% are ill to a screening programme where 1% are. The ill look just as they did in
  the clinic, and so do the healthy. The model and its threshold are unchanged. Tick everything that you should expect.
options:
  - {text: Its positive predictive value falls, correct: true}
  - {text: Its negative predictive value rises, correct: true}
  - {text: Its average precision falls, correct: true}
  - {text: Its probabilities overstate the risk, correct: true}
  - text: Its AUC falls
    mistake: AUC taken to depend on prevalence
    feedback: AUC compares one ill patient with one healthy one, however many there are of each.
  - text: Its sensitivity falls
    mistake: sensitivity taken to depend on prevalence
    feedback: Sensitivity looks only at the ill, and they have not changed.
solution: >-
  Whatever is measured within each class stays the same. Whatever mixes the classes moves: the flagged now include far
  more healthy people, the cleared far fewer ill ones, and the model still assumes the clinic's 30%.
