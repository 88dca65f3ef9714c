"""Charges a miss as a false alarm, and a false alarm as a miss."""


def cheapest_threshold(actual, scores, miss, alarm):
    patients = list(zip(actual, scores, strict=True))

    def cost(threshold):
        missed = sum(label == 1 and score < threshold for label, score in patients)
        false_alarms = sum(label == 0 and score >= threshold for label, score in patients)
        return alarm * missed + miss * false_alarms

    # `min` returns the first of several that tie.
    best = min(sorted(scores, reverse=True), key=cost)
    return best, cost(best)
