from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="upload"), name="home"),
    path("", include("factcheck.accounts.urls")),
    path("", include("factcheck.claims.urls")),
    path("", include("annotations.urls")),
    path("export/", include("annotations.exports.urls")),
    path("api/v1/", include("annotations.api.urls")),
]
