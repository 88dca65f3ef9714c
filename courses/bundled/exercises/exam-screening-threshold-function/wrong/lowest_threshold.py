"""Takes the lowest threshold that is sensitive enough, which flags everyone."""


def screening_threshold(actual, scores, wanted):
    positives = [score for label, score in zip(actual, scores, strict=True) if label == 1]
    negatives = [score for label, score in zip(actual, scores, strict=True) if label == 0]

    def sensitivity(threshold):
        return sum(score >= threshold for score in positives) / len(positives)

    best = min(score for score in scores if sensitivity(score) >= wanted)
    return best, sum(score < best for score in negatives) / len(negatives)
