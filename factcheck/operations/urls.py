from django.urls import path

from factcheck.operations import api, views

urlpatterns = [
    path("status/", views.status, name="status"),
    path("audit/", views.audit_log, name="audit"),
    path("claims/<int:claim_id>/erase/", views.erase, name="erase"),
    path("metrics", views.scrape, name="metrics"),
    path("api/v1/status/", api.DeskStatus.as_view(), name="api-status"),
    path("api/v1/audit/", api.AuditLog.as_view(), name="api-audit"),
    path("api/v1/claims/<int:claim_id>/erase/", api.ClaimErasure.as_view(), name="api-erase"),
]
