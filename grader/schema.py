"""The base of everything that an author writes."""

from pydantic import BaseModel, ConfigDict, Field


class Schema(BaseModel):
    """An immutable model, in which a misspelt key is an error rather than a silent default."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )


class Limits(Schema):
    """What one run of code may use."""

    cpu_seconds: float = Field(30, gt=0, le=600)
    memory_mb: int = Field(1024, ge=64, le=16384)
