from typing import Any

from django import forms


class SignupForm(forms.Form):
    """What allauth adds to its own sign-up form."""

    name = forms.CharField(
        max_length=200, label="Your name", widget=forms.TextInput({"autocomplete": "name"})
    )
    field_order = ["name"]

    def signup(self, _request: Any, user: Any) -> None:
        user.name = self.cleaned_data["name"]
        user.save(update_fields=["name"])
