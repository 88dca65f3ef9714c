"""The made-up clinical settings that questions are dressed in."""

from typing import NamedTuple


class Condition(NamedTuple):
    name: str
    positive: str
    negative: str

    @property
    def classes(self) -> tuple[str, str]:
        return self.positive, self.negative


CONDITIONS = (
    Condition("breast cancer", "malignant", "benign"),
    Condition("diabetes", "diabetic", "healthy"),
    Condition("anaemia", "anaemic", "healthy"),
    Condition("sepsis", "septic", "stable"),
    Condition("a wound infection", "infected", "clear"),
    Condition("frailty", "frail", "fit"),
)
GRADES = ("mild", "moderate", "severe", "critical")
MARKER_LABELS = ("Marker A", "Marker B")


class Measurement(NamedTuple):
    name: str
    unit: str
    low: int
    high: int


MEASUREMENTS = (
    Measurement("Age", "years", 30, 85),
    Measurement("BMI", "kg/m²", 18, 42),
    Measurement("Glucose", "mg/dL", 70, 190),
    Measurement("Pulse", "per minute", 50, 120),
    Measurement("Systolic", "mmHg", 95, 185),
    Measurement("Waist", "cm", 65, 125),
)
CATEGORIES = {
    "Smoker": ("never", "former", "current"),
    "Pain": ("none", "mild", "strong", "severe"),
    "Cough": ("none", "dry", "wet"),
    "Exercise": ("never", "monthly", "weekly", "daily"),
    "Sleep": ("poor", "fair", "good"),
    "Fever": ("no", "yes"),
    "Rash": ("no", "yes"),
    "Asthma": ("no", "yes"),
}
YES_OR_NO = ("Smoker", "Fever", "Over 65", "Chest pain", "Family history", "Overweight", "Short of breath")
