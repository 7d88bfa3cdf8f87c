from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from factcheck.accounts import audit, throttle
from factcheck.accounts.models import Role, User


class JoinForm(forms.Form):
    username = forms.CharField(label="Name", max_length=150, help_text="Letters, digits and @ . + - _")
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 8 characters.",
    )


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role)


class TokenForm(forms.Form):
    name = forms.CharField(max_length=80)


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=40,
        widget=forms.TextInput({"autocomplete": "one-time-code", "autofocus": True}),
        help_text="From your authenticator app, or one of your recovery codes.",
    )


class ConfirmForm(forms.Form):
    """Asks again for the password of someone who is logged in, if they have one."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user
        if not user.has_usable_password():
            del self.fields["password"]

    def clean_password(self) -> None:
        _confirm(self.user, self.cleaned_data["password"])


class EnrolForm(ConfirmForm):
    code = forms.CharField(max_length=40, widget=forms.TextInput({"autocomplete": "one-time-code"}))
    field_order = ["code"]


class PasswordChangeForm(auth_forms.PasswordChangeForm):
    user: User

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["old_password"].widget.attrs["autofocus"] = False  # It is at the foot of its page.

    def clean_old_password(self) -> str:
        _confirm(self.user, self.cleaned_data["old_password"])
        return self.cleaned_data["old_password"]

    def save(self, commit: bool = True) -> Any:
        audit.record(self.user, audit.Action.ACCESS, "Changed their password")
        return super().save(commit)


def _confirm(user: User, password: str) -> None:
    throttle.guess_password(user.username)
    if not user.check_password(password):
        raise forms.ValidationError("That is not your password.")
    throttle.password_was_right(user)
