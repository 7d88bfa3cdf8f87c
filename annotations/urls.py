from django.urls import include, path

from annotations.dashboard.views import dashboard
from annotations.imports import urls as imports
from annotations.views import check, check_list, review

urlpatterns = [
    path("dashboard/", dashboard, name="dashboard"),
    path("checks/", check_list.index, name="checks"),
    path("checks/count/", check_list.count, name="count-checks"),
    path("checks/actions/", check_list.act, name="act-on-checks"),
    path("checks/<int:check_id>/", check.detail, name="check"),
    path("checks/<int:check_id>/progress/", check.progress, name="check-progress"),
    path("checks/<int:check_id>/image-text/", check.correct_image_text, name="correct-image-text"),
    path("checks/<int:check_id>/actions/", check.act, name="act-on-check"),
    path("checks/<int:check_id>/undo/<int:annotation_id>/", check.undo, name="undo"),
    path("imports/", include(imports.pages)),
    path("review/", review.screen, name="review"),
    path("review/cards/", review.cards, name="review-cards"),
    path("review/remaining/", review.remaining, name="review-remaining"),
    path("review/release/", review.release, name="review-release"),
    path("review/unskip/", review.unskip, name="review-unskip"),
]
