from django.urls import include, path

from factcheck.library.views import claim, inbox, library

urlpatterns = [
    path("", inbox.inbox, name="home"),
    path("backlog/", inbox.backlog, name="backlog"),
    path("claims/<int:claim_id>/", claim.detail, name="claim"),
    path("claims/<int:claim_id>/triage/", claim.triage, name="claim-triage"),
    path("claims/<int:claim_id>/search/", claim.search_again, name="claim-search"),
    path("claims/<int:claim_id>/split/", claim.split, name="claim-split"),
    path("claims/<int:claim_id>/join/", claim.join, name="claim-join"),
    path("claims/<int:claim_id>/verdict/", claim.verdict, name="claim-verdict"),
    path("claims/<int:claim_id>/report/", claim.report, name="claim-report"),
    path("claims/<int:claim_id>/claimreview.json", claim.claim_review, name="claim-review"),
    path("library/", library.index, name="library"),
    path("library/<int:evidence_id>/", library.evidence, name="evidence"),
    path("library/sources/", library.add, name="library-sources"),
    path("library/sources/<int:source_id>/unsubscribe/", library.unsubscribe, name="unsubscribe"),
    path("library/fetched/<int:capture_id>/", claim.capture, name="capture"),
    path("api/v1/", include("factcheck.library.api.urls")),
]
