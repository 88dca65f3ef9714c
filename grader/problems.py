"""Wording pydantic's validation errors for authors."""

from pydantic_core import ErrorDetails

_PROBLEMS = {
    **dict.fromkeys(("float_parsing", "float_type", "finite_number"), "must be a number, such as 0.25"),
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), "must be a whole number"),
    **dict.fromkeys(("bool_parsing", "bool_type"), "must be true or false"),
    **dict.fromkeys(("dict_type", "model_type"), "must be keys and values"),
    **dict.fromkeys(("list_type", "tuple_type"), "must be a list"),
    "string_type": "must be text",
    "greater_than": "must be above {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than": "must be below {lt:g}",
    "less_than_equal": "must be at most {le:g}",
    "too_short": "needs at least {min_length}",
    "too_long": "can have at most {max_length}",
    "string_too_short": "needs {min_length} or more characters",
    "string_too_long": "can have at most {max_length} characters",
    "string_pattern_mismatch": "must be a plain name, with no spaces or accents",
    "zoneinfo_str": "must be a zone such as Europe/London",
}


def problem_of(detail: ErrorDetails) -> str:
    if words := _PROBLEMS.get(detail["type"]):
        return words.format_map(detail.get("ctx", {}))
    return detail["msg"].removeprefix("Value error, ").replace("Input should", "must").rstrip(".")
