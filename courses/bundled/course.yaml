slug: ml-for-health
title: Machine learning for health
description: >-
  A first course in machine learning, centred on classification, for anyone who knows a little Python. The examples
  come from health; they teach methods and are not medical advice.
lessons:
  - what-learning-is
  - looking-at-data
  - probability
  - workflow
  - nearest-neighbours
  - naive-bayes
  - linear-boundaries
  - decision-trees
  - forests
  - confusion-matrix
  - thresholds
  - generalization
  - preparing-data
  - regression
  - gradient-descent
  - regularisation
  - tuning
  - boosting
  - calibration
  - fairness-and-shift
  - without-labels
  - pca-and-networks
  - text-and-scale
grading:
  categories:
    warm-up: {weight: 0}
    homework: {weight: 40, drop_lowest: 1}
    project: {weight: 10}
    midterm: {weight: 15}
    final: {weight: 25}
    competition: {weight: 10}
  letters: {A: 90, B: 80, C: 70, D: 60, F: 0}
# Nothing has a date, so the course can be taken at any pace. Copying it for a term lays the dates out.
assignments:
  - slug: first-model
    title: Your first model
    description: >-
      Best after [lesson 4](../../lessons/workflow/): a warm-up that does not count towards your total, so try anything.
      It assumes that you have met [features and targets](../../lessons/what-learning-is/),
      [DataFrames](../../lessons/looking-at-data/), and fitting a model and testing it on other rows.
      You need only change a few settings of a [decision tree](../../lessons/decision-trees/), not know how it works.
      The result shows [a confusion matrix](../../lessons/confusion-matrix/): its false negatives (FN) are the missed cancers.
    category: warm-up
    exercises: [malignant-or-benign]
  - slug: foundations
    title: Foundations
    description: >-
      Lessons 1 to 4: [framing a problem](../../lessons/what-learning-is/),
      [summarising data](../../lessons/looking-at-data/), [probability](../../lessons/probability/)
      and [the workflow](../../lessons/workflow/).
    category: homework
    attempts: 10
    question_attempts: 2
    exercises:
      - name-the-task
      - features-and-target
      - features-known-in-time
      - centre-of-a-column
      - spread-of-a-column
      - mean-with-coded-gaps
      - median-on-a-histogram
      - what-a-box-plot-shows
      - an-unusual-glucose
      - summarise-a-frame
      - marginal-from-a-table
      - joint-from-a-table
      - conditional-from-a-table
      - binomial-patients
      - when-binomial-fits
      - share-of-a-normal
      - binomial-as-a-bell
      - standard-error-of-a-mean
      - what-larger-samples-do
      - probability-by-counting
      - look-up-a-patient
      - rows-for-a-look-up
      - perfect-on-training-rows
      - causes-of-anaemia
      - messy-table-notebook
  - slug: three-classifiers
    title: Three classifiers
    description: >-
      Lessons 5 to 7: [nearest neighbours](../../lessons/nearest-neighbours/),
      [naive Bayes](../../lessons/naive-bayes/) and [linear boundaries](../../lessons/linear-boundaries/).
    category: homework
    attempts: 10
    question_attempts: 2
    exercises:
      - two-distances
      - knn-on-a-plot
      - nearest-after-scaling
      - knn-regression
      - knn-extremes-of-k
      - knn-what-moves-neighbours
      - knn-order-of-steps
      - write-knn
      - infection-by-neighbours
      - rigged-table
      - bayes-posterior
      - add-one-smoothing
      - bayes-what-smoothing-does
      - write-naive-bayes
      - own-classifier-notebook
      - logistic-probability
      - band-of-doubt
      - widest-margin
      - logistic-shape-of-boundary
      - svm-pick-the-remedy
      - prostate-screening
  - slug: trees-and-forests
    title: Trees and forests
    description: >-
      Lessons 8 and 9: [growing a tree](../../lessons/decision-trees/),
      [forests, and choosing a model](../../lessons/forests/).
    category: homework
    attempts: 10
    question_attempts: 2
    exercises:
      - follow-a-tree
      - follow-a-categorical-tree
      - node-gini
      - node-entropy
      - node-error
      - split-gini
      - split-entropy
      - split-error
      - information-gain
      - gini-gain
      - best-split-gini
      - best-split-entropy
      - place-a-split-gini
      - place-a-split-entropy
      - tree-growing-order
      - tree-true-or-not
      - write-gini
      - write-entropy
      - write-best-split
      - tumour-tree
      - forest-vote
      - forest-of-three
      - forest-of-copies
      - which-model-drew-it
      - which-model-fits-plot
      - which-model-fits-table
      - kidney-injury-model
      - own-forest-notebook
  - slug: midterm
    kind: exam
    title: Midterm
    description: >-
      Lessons [1](../../lessons/what-learning-is/) to [9](../../lessons/forests/).
      One question asks you to write a function. Have paper and a calculator at hand.
    category: midterm
    minutes: 75
    exercises:
      - draw: 1
        pool:
          - exam-name-the-task
          - exam-features-and-target
          - exam-what-supervision-needs
      - draw: 1
        pool:
          - exam-centre-of-a-column
          - exam-spread-of-a-column
          - exam-mean-far-from-median
      - draw: 1
        pool:
          - exam-conditional-from-a-table
          - exam-standard-error-of-a-mean
          - exam-spot-independence
      - draw: 1
        pool:
          - exam-look-up-a-patient
          - exam-rows-for-a-look-up
          - exam-best-of-many-tries
      - draw: 2
        pool:
          - exam-knn-on-a-plot
          - exam-knn-regression
          - exam-knn-tied-vote
      - draw: 1
        pool:
          - exam-bayes-posterior
          - exam-add-one-smoothing
          - exam-bayes-rare-class
      - draw: 1
        pool:
          - exam-logistic-probability
          - exam-widest-margin
          - exam-svm-penalty
      - draw: 2
        pool:
          - exam-follow-a-tree
          - exam-node-entropy
          - exam-split-gini
          - exam-information-gain
          - exam-tree-too-deep
      - draw: 2
        pool:
          - exam-forest-vote
          - exam-which-model-fits-plot
          - exam-which-model-fits-table
          - exam-forest-trade-offs
      - draw: 1
        pool:
          - exam-look-up-function
          - exam-neighbours-mean-function
          - exam-forest-accuracy-function
  - slug: judging-a-model
    title: Judging a model
    description: >-
      Lessons 10 to 12: [the confusion matrix](../../lessons/confusion-matrix/),
      [thresholds](../../lessons/thresholds/) and [generalization](../../lessons/generalization/).
    category: homework
    attempts: 10
    question_attempts: 2
    exercises:
      - matrix-from-list
      - matrix-from-plot
      - matrix-from-leaves
      - rates-from-matrix
      - rates-from-printed-matrix
      - matrix-new-population
      - matrix-and-rates-function
      - iron-overload-model
      - roc-point
      - auc-by-pairs
      - auc-halved-scores
      - roc-compare-curves
      - threshold-for-sensitivity
      - auc-function
      - pick-the-depth
      - diagnose-the-fit
      - stratified-counts
      - fold-sizes
      - fold-means
      - stratified-folds-function
      - falls-tree-model
      - sepsis-on-arrival-model
      - screening-study-notebook
  - slug: fitting-and-tuning
    title: Fitting and tuning
    description: >-
      Lessons 15 to 18: [gradient descent](../../lessons/gradient-descent/), [regularisation](../../lessons/regularisation/),
      [tuning](../../lessons/tuning/) and [boosting](../../lessons/boosting/).
    category: homework
    attempts: 10
    question_attempts: 2
    exercises:
      - log-loss-by-hand
      - one-gradient-step
      - which-learning-rate
      - write-gradient-descent
      - penalised-loss
      - read-a-coefficient-path
      - what-a-zero-means
      - kidney-proteins-model
      - would-more-data-help
      - count-the-fits
      - which-score-to-report
      - write-grouped-folds
      - drug-response-model
      - own-ridge-notebook
      - fit-the-next-residual
      - read-an-importance-plot
      - what-importance-shows
      - write-boosting
  - slug: models-in-use
    title: Models in use
    description: >-
      Lessons 19 and 20: [calibration and costs](../../lessons/calibration/),
      and [fairness and shift](../../lessons/fairness-and-shift/).
    category: homework
    attempts: 10
    question_attempts: 2
    exercises:
      - which-is-calibrated
      - odds-ratio-to-risk
      - predictive-values
      - same-model-rarer-disease
      - cheapest-threshold
      - write-reliability
      - severity-costs-model
      - rates-by-group
      - dropping-the-column
      - same-as-last-week
      - which-split-is-honest
      - write-worst-group
      - other-hospitals-model
      - admissions-forecast-model
  - slug: beyond-the-basics
    title: Beyond the basics
    description: >-
      Lessons 13, 14, 21 and 23: [preparing data](../../lessons/preparing-data/), [regression](../../lessons/regression/),
      [learning without labels](../../lessons/without-labels/), and [text](../../lessons/text-and-scale/).
    category: homework
    attempts: 10
    question_attempts: 2
    exercises:
      - fill-a-test-row
      - rank-by-correlation
      - rank-by-gain
      - forward-selection
      - what-ranking-misses
      - prepare-each-column
      - fill-gaps-function
      - readmission-model
      - mae-and-rmse
      - r-squared-by-hand
      - read-a-residual-plot
      - diabetes-progression-model
      - one-k-means-step
      - measure-a-rule
      - flag-by-mad
      - find-the-isolated-patient
      - tool-without-labels
      - k-means-function
      - rule-strength-function
      - find-outliers-function
      - asthma-types-model
      - count-the-words
      - weigh-a-word
      - mean-by-map-and-reduce
      - what-idf-rewards
      - patient-messages-model
  - slug: pictures
    title: Pictures
    description: >-
      Lesson 22: [PCA and neural networks](../../lessons/pca-and-networks/).
    category: homework
    attempts: 10
    question_attempts: 2
    exercises:
      - variance-explained
      - what-pca-does
      - one-forward-pass
      - count-the-parameters
      - without-the-bend
      - write-forward-pass
      - digit-components-notebook
      - read-digits-model
  - slug: screening-project
    title: "Group project: screening for eye disease"
    description: >-
      In groups of up to three, build a rule for referrals and write a report on it, which staff mark by hand. Best after
      lessons [13](../../lessons/preparing-data/), [19](../../lessons/calibration/) and [20](../../lessons/fairness-and-shift/).
    category: project
    team_size: 3
    attempts: 10
    exercises: [eye-screening-model, eye-screening-report]
  - slug: heart-cup
    kind: competition
    title: The heart disease challenge
    category: competition
    submissions_per_day: 10
    baselines:
      An unpruned tree: wrong/unpruned_tree.py
      The starter: starter.py
      A careful logistic model: solution.py
    exercises: [ten-year-heart-disease]
  - slug: final
    kind: exam
    title: Final exam
    description: >-
      The whole course, with most weight on lessons [10](../../lessons/confusion-matrix/)
      to [23](../../lessons/text-and-scale/). One question asks you to write a function.
      Have paper and a calculator at hand.
    category: final
    minutes: 170
    exercises:
      - draw: 2
        pool:
          - exam-centre-of-a-column
          - exam-spread-of-a-column
          - exam-conditional-from-a-table
          - exam-standard-error-of-a-mean
          - exam-look-up-a-patient
          - exam-rows-for-a-look-up
      - draw: 2
        pool:
          - exam-knn-on-a-plot
          - exam-knn-regression
          - exam-bayes-posterior
          - exam-add-one-smoothing
          - exam-logistic-probability
          - exam-widest-margin
      - draw: 2
        pool:
          - exam-follow-a-tree
          - exam-node-entropy
          - exam-split-gini
          - exam-information-gain
          - exam-forest-vote
          - exam-which-model-fits-plot
          - exam-which-model-fits-table
      - draw: 2
        pool:
          - exam-matrix-from-plot
          - exam-matrix-from-leaves
          - exam-rates-from-matrix
          - exam-matrix-weighting
      - draw: 2
        pool:
          - exam-roc-point
          - exam-threshold-for-sensitivity
          - exam-auc-by-pairs
          - exam-threshold-for-purpose
      - draw: 2
        pool:
          - exam-pick-the-depth
          - exam-fold-sizes
          - exam-fold-means
          - exam-repeat-visits
      - draw: 2
        pool:
          - exam-fill-a-test-row
          - exam-forward-selection
          - exam-noisy-copies
      - draw: 2
        pool:
          - exam-mae-and-rmse
          - exam-r-squared-by-hand
          - exam-days-into-hours
      - draw: 2
        pool:
          - exam-one-k-means-step
          - exam-measure-a-rule
          - exam-flag-by-mad
          - exam-clusters-in-raw-units
      - draw: 2
        pool:
          - exam-count-the-words
          - exam-weigh-a-word
          - exam-summaries-that-combine
      - draw: 2
        pool:
          - exam-log-loss-by-hand
          - exam-one-gradient-step
          - exam-penalised-loss
          - exam-read-a-coefficient-path
      - draw: 2
        pool:
          - exam-would-more-data-help
          - exam-count-the-fits
          - exam-fit-the-next-residual
          - exam-read-an-importance-plot
      - draw: 2
        pool:
          - exam-predictive-values
          - exam-cheapest-threshold
          - exam-rates-by-group
          - exam-which-split-is-honest
      - draw: 1
        pool:
          - exam-variance-explained
          - exam-one-forward-pass
      - draw: 1
        pool:
          - exam-cheapest-threshold-function
          - exam-screening-threshold-function
          - exam-baseline-error-function
