from django.contrib.auth.views import LogoutView
from django.urls import path

from factcheck.accounts import logging_in, openid, team_views, two_factor_views, views

urlpatterns = [
    path("login/", logging_in.Login.as_view(), name="login"),
    path("login/code/", logging_in.ask_for_code, name="login-code"),
    path("sign-on/", openid.start, name="sign-on"),
    path("sign-on/done/", openid.finish, name="sign-on-done"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("join/<slug:secret>/", views.join, name="join"),
    path("account/", views.account, name="account"),
    path("account/preferences/", views.save_preferences, name="save-preferences"),
    path("account/password/", views.change_password, name="change-password"),
    path("account/two-factor/", two_factor_views.page, name="two-factor"),
    path("account/tokens/", views.create_token, name="create-token"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("people/", team_views.people, name="people"),
    path("people/invitations/", team_views.invite, name="invite"),
    path(
        "people/invitations/<int:invitation_id>/withdraw/",
        team_views.withdraw_invitation,
        name="withdraw-invitation",
    ),
    path("people/<int:user_id>/role/", team_views.change_role, name="change-role"),
    path("people/<int:user_id>/deactivate/", team_views.deactivate, name="deactivate"),
    path("people/<int:user_id>/password-link/", team_views.reset_password, name="reset-password"),
]
