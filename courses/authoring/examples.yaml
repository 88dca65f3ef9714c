# The files that a new exercise of each kind starts with. Each passes `foldwise check` as it stands.
choice:
  exercise.yaml: |
    prompt: Which rows give an honest measure of a model?
    options:
      - text: Rows that it never saw
        correct: true
      - text: Its training rows
choices:
  exercise.yaml: |
    prompt: Which of these are classifiers?
    options:
      - text: A decision tree
        correct: true
      - text: Naive Bayes
        correct: true
      - text: k-means
number:
  exercise.yaml: |
    prompt: A model is right about 45 of 60 patients. What is its accuracy?
    answer: 0.75
formula:
  exercise.yaml: |
    prompt: A model is right about [[right]] of [[patients]] patients. What is its accuracy?
    values:
      patients: 40 to 200 by 10
      right: 0.6 * patients to patients - 1
    formula: right / patients
    decimals: 3
    responses:
      - formula: (patients - right) / patients
        mistake: error rate for accuracy
        feedback: That is the share of the [[patients]] patients that it got wrong.
    solution: $[[right]] / [[patients]] = [[answer]]$
generator:
  exercise.yaml: |
    generator: generator.py
  generator.py: |
    import numpy as np

    from grader.generating import Mistake, fixed, generator, number, require
    from grader.questions import Number


    @generator
    def generate(rng: np.random.Generator) -> Number:
        # Take all randomness from rng, so that a seed always gives the same question.
        ill = int(rng.integers(10, 100))
        well = 200 - ill
        require(ill % 10)  # Draws again unless this holds.
        return number(
            ill / (ill + well),
            [Mistake("odds for prevalence", ill / well, f"You divided by the {well} without asthma.")],
            prompt=f"A clinic sees {ill} patients with asthma and {well} without. What is the prevalence?",
            solution=f"${ill} / ({ill} + {well}) = {fixed(ill / (ill + well))}$",
        )
text:
  exercise.yaml: |
    prompt: What is another name for sensitivity?
    answers: [recall]
blanks:
  exercise.yaml: |
    text: |
      Five-fold cross-validation on 200 rows fits each model on [[rows]] rows.
    blanks:
      rows:
        kind: number
        answer: 160
matching:
  exercise.yaml: |
    prompt: Match each task to what it predicts.
    pairs:
      - left: Classification
        right: A class
      - left: Regression
        right: A number
ordering:
  exercise.yaml: |
    prompt: Put these steps in order.
    items: [Set the test rows aside, Fit the model, Score it]
grid:
  exercise.yaml: |
    prompt: Of 10 ill people a test finds 8. Of 20 well people it calls 3 ill. Fill in the matrix.
    row_axis: Actual
    column_axis: Predicted
    rows: [ill, well]
    columns: [ill, well]
    cells: [[8, 2], [3, 17]]
click:
  exercise.yaml: |
    prompt: Click the point that is furthest from the others.
    plot:
      alt: Three points, with both axes running from 0 to 10.
      table: {header: [x, y], rows: [[2, 2], [3, 3], [8, 7]]}
      svg: |
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 200">
          <circle cx="80" cy="160" r="4"/><circle cx="120" cy="140" r="4"/><circle cx="320" cy="60" r="4"/>
        </svg>
    axes: {x: [0, 10], y: [0, 10]}
    targets:
      - {x: [7, 9], y: [6, 8]}
parts:
  exercise.yaml: |
    prompt: A test finds 8 of 10 ill people.
    parts:
      - kind: number
        prompt: How many does it miss?
        answer: 2
      - kind: number
        prompt: What is its sensitivity?
        answer: 0.8
essay:
  exercise.yaml: |
    prompt: Why must the test rows play no part in choosing a model?
file:
  exercise.yaml: |
    prompt: Upload a report of at most two pages on how you chose your model.
    points: 10
function:
  exercise.yaml: |
    prompt: Write `accuracy(actual, predicted)`, the share of places at which two lists agree.
    function: accuracy
    cases:
      - args: [[1, 0, 1, 1], [1, 0, 0, 1]]
        visible: true
      - args: [[0, 0], [1, 1]]
        hint: nothing right
  solution.py: |
    def accuracy(actual, predicted):
        return sum(a == p for a, p in zip(actual, predicted)) / len(actual)
  starter.py: |
    def accuracy(actual, predicted):
        ...
model:
  exercise.yaml: |
    prompt: Write `train(X, y)`, which returns a fitted model.
    data:
      generator: anaemia.causes
      parameters: {patients: 2000}
      target: cause
      credit: Simulated data.
    criteria:
      - metric: accuracy
        at_least: 0.7
        points: 10
  solution.py: |
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler


    def train(X, y):
        return make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
  starter.py: |
    from sklearn.dummy import DummyClassifier


    def train(X, y):
        return DummyClassifier().fit(X, y)
notebook:
  exercise.yaml: |
    source: homework.ipynb
  homework.ipynb: |
    {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [
     {"cell_type": "markdown", "metadata": {}, "source": "# Measuring a classifier"},
     {"cell_type": "code", "metadata": {}, "source": "import numpy as np", "execution_count": null, "outputs": []},
     {"cell_type": "raw", "metadata": {}, "source": "# BEGIN QUESTION\nname: accuracy\npoints: 4"},
     {"cell_type": "markdown", "metadata": {}, "source": "Write `accuracy`, the share of places at which two arrays agree."},
     {"cell_type": "raw", "metadata": {}, "source": "# BEGIN SOLUTION"},
     {"cell_type": "code", "metadata": {}, "source": "def accuracy(actual, predicted):\n    return np.mean(actual == predicted)  # SOLUTION", "execution_count": null, "outputs": []},
     {"cell_type": "raw", "metadata": {}, "source": "# END SOLUTION"},
     {"cell_type": "raw", "metadata": {}, "source": "# BEGIN TESTS"},
     {"cell_type": "code", "metadata": {}, "source": "assert accuracy(np.array([1, 0, 1, 1]), np.array([1, 0, 0, 1])) == 0.75", "execution_count": null, "outputs": []},
     {"cell_type": "code", "metadata": {}, "source": "# HIDDEN\nassert accuracy(np.array([0, 0]), np.array([1, 1])) == 0", "execution_count": null, "outputs": []},
     {"cell_type": "raw", "metadata": {}, "source": "# END TESTS"},
     {"cell_type": "raw", "metadata": {}, "source": "# END QUESTION"},
     {"cell_type": "raw", "metadata": {}, "source": "# BEGIN QUESTION\nname: rare_class\npoints: 2\nmanual: true"},
     {"cell_type": "markdown", "metadata": {}, "source": "Why does accuracy mislead when one class is rare?"},
     {"cell_type": "raw", "metadata": {}, "source": "# BEGIN SOLUTION"},
     {"cell_type": "markdown", "metadata": {}, "source": "Always naming the common class scores well, and finds nobody."},
     {"cell_type": "raw", "metadata": {}, "source": "# END SOLUTION"},
     {"cell_type": "raw", "metadata": {}, "source": "# END QUESTION"}
    ]}
