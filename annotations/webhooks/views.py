from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotations.models import WebhookEvent
from annotations.webhooks import services
from factcheck.accounts.http import UserRequest
from factcheck.responses import refusals_as_messages


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: UserRequest) -> HttpResponse:
    added, url = None, request.POST.get("url", "").strip()
    if request.method == "POST":
        with refusals_as_messages(request):
            added, url = services.add(request.user, url, request.POST.getlist("events")), ""
    context = {
        "webhooks": services.webhooks(request.user),
        "events": list(WebhookEvent),
        "added": added,
        "url": url,
    }
    return render(request, "webhooks/webhooks.html", context)


@require_POST
def act(request: UserRequest, webhook_id: int, action: str) -> HttpResponse:
    with refusals_as_messages(request):
        (services.ACTIONS | {"remove": services.remove})[action](request.user, webhook_id)
    return redirect("webhooks")
