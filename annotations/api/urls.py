from django.urls import include, path, re_path

from annotations.api import checks, review
from annotations.dashboard.views import Dashboard
from annotations.imports import urls as imports

urlpatterns = [
    path("checks/", checks.Checks.as_view(), name="api-checks"),
    path("checks/actions/", checks.CheckActions.as_view(), name="api-check-actions"),
    path("checks/<int:check_id>/", checks.CheckDetail.as_view(), name="api-check"),
    path("checks/<int:check_id>/history/", checks.CheckHistory.as_view(), name="api-history"),
    path("checks/<int:check_id>/annotations/", review.Annotations.as_view(), name="api-annotations"),
    path(
        "checks/<int:check_id>/annotations/<int:annotation_id>/undo/",
        review.Retraction.as_view(),
        name="api-undo",
    ),
    path("checks/<int:check_id>/skip/", review.Skip.as_view(), name="api-skip"),
    path("dashboard/", Dashboard.as_view(), name="api-dashboard"),
    path("imports/", include(imports.calls)),
    path("review/next/", review.Next.as_view(), name="api-next"),
    re_path(r"^images/(?P<sha256>[0-9a-f]{64})/$", checks.ImageFile.as_view(), name="api-image"),
]
