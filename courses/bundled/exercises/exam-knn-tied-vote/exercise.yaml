kind: choice
title: When can a vote be tied?
topic: Nearest neighbours
points: 2
prompt: Each neighbour has one vote. In which of these can two classes tie for first place?
options:
  - {text: Three classes and $k = 5$, correct: true}
  - text: Two classes and $k = 5$
    mistake: odd k can tie two classes
    feedback: Try sharing five votes equally between two classes.
  - text: Two classes of equal size and $k = 7$
    mistake: class sizes for votes
    feedback: Only the seven neighbours vote, whatever the sizes of the classes.
  - text: None of these, because $k$ is odd
    pinned: true
    mistake: odd k never ties
    feedback: That rule has a condition. List the ways in which the votes could fall in each case.
solution: An odd $k$ rules out a tie only between two classes. With three, five votes can fall 2, 2 and 1.
