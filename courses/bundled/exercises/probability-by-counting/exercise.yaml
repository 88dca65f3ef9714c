kind: function
title: Probability by counting
topic: Probability
prompt: |
  Write `probability(table, event, given)`, which returns P(event | given) by counting the rows of a DataFrame.

  `event` and `given` are dictionaries from column names to values. A row **matches** a dictionary if it has *every*
  one of those values. Among the rows that match `given`, return the share that also match `event`.

  - Every row matches the empty dictionary, so `given={}` asks for a marginal or a joint probability.
  - If no row matches `given`, the probability is undefined: return `None`.
  - The same column may appear in both dictionaries.
  - Each row counts, even if it is the same as another. There are no gaps. Do not round.

  ```python
  table = pd.DataFrame({
      "time": ["1pm", "2pm", "10am", "11am", "2pm", "2pm"],
      "fee": [5, 10, 20, 10, 10, 5],
      "came": ["yes", "yes", "no", "no", "no", "yes"],
  })
  probability(table, {"came": "yes"}, {"time": "2pm", "fee": 10})
  # 0.5: two rows match what is given, and one of them came
  ```
function: probability
points: 5
cases:
  - args:
      - $frame:
          time: [1pm, 2pm, 10am, 11am, 2pm, 2pm]
          fee: [5, 10, 20, 10, 10, 5]
          came: ["yes", "yes", "no", "no", "no", "yes"]
      - {came: "yes"}
      - {time: 2pm, fee: 10}
    visible: true
  - {args: [{$frame: {cough: [dry, wet, dry, dry]}}, {cough: dry}, {}], visible: true}
  - args: [{$frame: {fever: [1, 1, 1, 0, 0, 1, 1], flu: [1, 0, 0, 0, 1, 1, 0]}}, {flu: 1}, {fever: 1}]
    hint: P(A | B) is not P(B | A)
  - args: [{$frame: {fever: [1, 1, 0, 0, 1], rash: [1, 0, 1, 0, 1]}}, {fever: 1, rash: 1}, {}]
    hint: a joint probability with nothing given
  - args:
      - $frame: {sex: [f, f, m, f, m, f, f], smoker: [0, 0, 0, 1, 1, 0, 1], asthma: [1, 0, 1, 1, 1, 0, 1]}
      - {asthma: 0}
      - {sex: f, smoker: 0}
    hint: two conditions that must both hold
  - args: [{$frame: {ward: [east, west], age: [60, 70], fell: [1, 0]}}, {fell: 1}, {ward: east, age: 70}]
    hint: no row matches what is given
  - args: [{$frame: {ward: [east, west, east], fell: [0, 1, 0]}}, {fell: 1}, {ward: east}]
    hint: the event never happens in the given rows
  - args: [{$frame: {ward: [east, west, east, west, west]}}, {ward: west}, {ward: east}]
    hint: the same column on both sides of the bar
