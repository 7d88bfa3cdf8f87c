from django import forms

from factcheck.accounts.models import Role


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
