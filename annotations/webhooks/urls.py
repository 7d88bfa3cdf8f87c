from django.urls import path

from annotations.webhooks import services, views

urlpatterns = [
    path("", views.page, name="webhooks"),
    *(
        path(f"<int:webhook_id>/{action}/", views.act, {"action": action}, name=f"{action}-webhook")
        for action in (*services.ACTIONS, "remove")
    ),
]
