kind: choices
title: What raises a word's weight?
topic: Text, and data at scale
prompt: |
  The word "rash" occurs once in a message, and is in 50 of a corpus's 1,000 messages. Its weight in this message is
  $\mathrm{TF} \times \ln(N / \mathrm{DF})$, with TF a plain count. Which of these changes, each on its own, would raise it?
options:
  - text: The message uses "itch" as well
    mistake: count taken for a share
    feedback: TF is a plain count here, so the other words of the message do not affect it.
  - text: The corpus gains 500 messages that never mention a rash
    correct: true
  - text: A hundred more of the 1,000 messages mention a rash
    mistake: common taken for important
    feedback: DF is underneath in the ratio, so a commoner word weighs less.
  - text: Another message uses "rash" five times instead of once
    mistake: uses for messages
    feedback: A message counts once towards DF, and TF is about this message alone.
  - text: Messages with "rash" turn out to need a nurse more often
    mistake: TF-IDF taken to use labels
    feedback: TF-IDF never looks at the labels. Linking words to classes is the classifier's job.
solution: |
  More messages without the word raise $N / \mathrm{DF}$. More messages with it lower that ratio.
  Other words, repeats in other messages and the labels play no part.
