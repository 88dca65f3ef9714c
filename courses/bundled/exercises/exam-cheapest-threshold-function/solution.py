def cheapest_threshold(actual, scores, miss, alarm):
    patients = list(zip(actual, scores, strict=True))

    def cost(threshold):
        missed = sum(label == 1 and score < threshold for label, score in patients)
        false_alarms = sum(label == 0 and score >= threshold for label, score in patients)
        return miss * missed + alarm * false_alarms

    # `min` returns the first of several that tie.
    best = min(sorted(scores, reverse=True), key=cost)
    return best, cost(best)
