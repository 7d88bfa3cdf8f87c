from django.urls import include, path

from annotations.api import reference

handler500 = "factcheck.outages.server_error"

urlpatterns = [
    path("", include("factcheck.operations.urls")),
    path("", include("factcheck.library.urls")),
    path("", include("factcheck.accounts.urls")),
    path("", include("factcheck.claims.urls")),
    path("", include("annotations.urls")),
    path("", include("annotations.training.urls")),
    path("export/", include("annotations.exports.urls")),
    path("webhooks/", include("annotations.webhooks.urls")),
    path("reference/", reference.page, name="api-reference"),
    path("api/v1/", include("annotations.api.urls")),
]
