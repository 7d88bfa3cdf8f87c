from django.urls import path

from factcheck.library.api import views

urlpatterns = [
    path("claims/", views.Inbox.as_view()),
    path("claims/<int:claim_id>/", views.ClaimDetail.as_view()),
    path("claims/<int:claim_id>/checks/", views.ClaimChecks.as_view()),
    path("claims/<int:claim_id>/search/", views.Search.as_view()),
    path("claims/<int:claim_id>/split/", views.Split.as_view()),
    path("claims/<int:claim_id>/join/", views.Join.as_view()),
    path("claims/<int:claim_id>/verdict/", views.Verdict.as_view()),
    path("claims/<int:claim_id>/claimreview/", views.ClaimReview.as_view()),
    path("library/", views.Library.as_view()),
    path("library/<int:evidence_id>/", views.EvidenceDetail.as_view()),
    path("library/sources/", views.Sources.as_view()),
    path("library/sources/<int:source_id>/", views.SourceDetail.as_view()),
]
