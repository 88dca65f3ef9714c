from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from courses.identity.rows import MAX_CELL
from courses.models import Member, User


class PersonForm(forms.Form):
    """One row of a roster."""

    name = forms.CharField(max_length=MAX_CELL, required=False)
    username = forms.CharField(max_length=140, required=False)
    email = forms.EmailField(max_length=MAX_CELL, required=False, label="Email address")
    section = forms.CharField(max_length=MAX_CELL, required=False)
    role = forms.ChoiceField(choices=Member.Role.choices)


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        max_length=1000,
        label="New password",
        help_text="At least 8 characters, and not a common password.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        strip=False, label="The same again", widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def __init__(self, data: Any, user: User | None = None) -> None:
        super().__init__(data, label_suffix="")
        self.user = user

    def clean_password(self) -> str:
        validate_password(self.cleaned_data["password"], self.user)
        return self.cleaned_data["password"]

    def clean_again(self) -> str:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")
        return self.cleaned_data["again"]


class SetupForm(PasswordForm):
    name = forms.CharField(max_length=200, label="Your name")
    username = forms.CharField(max_length=150, validators=[User.username_validator])
    field_order = ["name", "username"]

    def clean_username(self) -> str:
        if User.objects.filter(username=(username := self.cleaned_data["username"].lower())).exists():
            raise forms.ValidationError("That username is taken. Choose another.")
        return username


class AccountForm(forms.Form):
    name = forms.CharField(max_length=200, required=False)
    username = forms.CharField(max_length=150, validators=[User.username_validator])
    email = forms.EmailField(max_length=254, required=False, label="Email address")
    aliases = forms.CharField(
        max_length=5000,
        required=False,
        label="Known to rosters as",
        help_text="Usernames and addresses, with commas between. A roster or campus sign-in that gives one "
        "gets this account.",
    )

    def clean_username(self) -> str:
        return self.cleaned_data["username"].lower()

    def clean_email(self) -> str:
        return self.cleaned_data["email"].lower()

    def clean_aliases(self) -> list[str]:
        aliases = [each.strip() for each in self.cleaned_data["aliases"].lower().split(",") if each.strip()]
        if any(len(each) > 254 or not each.isprintable() for each in aliases):
            raise forms.ValidationError("Each is plain text of at most 254 characters.")
        return aliases
