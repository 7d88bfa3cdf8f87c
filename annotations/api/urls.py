from django.urls import include, path, re_path

from annotations.api import accounts, checks, desk, reference, review
from annotations.dashboard.views import Dashboard
from annotations.exports import api as exports
from annotations.imports import urls as imports
from annotations.training import urls as training
from annotations.webhooks import api as webhooks

urlpatterns = [
    path("checks/", checks.Checks.as_view(), name="api-checks"),
    path("checks/batch/", checks.CheckBatch.as_view(), name="api-check-batch"),
    path("checks/count/", checks.CheckCount.as_view(), name="api-check-count"),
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
    path("review/", review.Queue.as_view(), name="api-queue"),
    path("review/release/", review.Release.as_view(), name="api-release"),
    path("review/skipped/", review.Skipped.as_view(), name="api-skipped"),
    path("review/next/", review.Next.as_view(), name="api-next"),
    re_path(r"^images/(?P<sha256>[0-9a-f]{64})/$", desk.ImageFile.as_view(), name="api-image"),
    re_path(r"^images/(?P<sha256>[0-9a-f]{64})/flag/$", desk.ImageFlag.as_view(), name="api-image-flag"),
    path("tags/", desk.Tags.as_view(), name="api-tags"),
    path("workers/", desk.Workers.as_view(), name="api-workers"),
    path("exports/", exports.Exports.as_view(), name="api-exports"),
    path("exports/count/", exports.ExportCount.as_view(), name="api-export-count"),
    path("exports/<int:export_id>/", exports.ExportDetail.as_view(), name="api-export"),
    path("exports/<int:export_id>/file/", exports.ExportFile.as_view(), name="api-export-file"),
    *training.calls,
    path("webhooks/", webhooks.Webhooks.as_view(), name="api-webhooks"),
    path("webhooks/<int:webhook_id>/", webhooks.WebhookDetail.as_view(), name="api-webhook"),
    path("webhooks/<int:webhook_id>/actions/", webhooks.WebhookActions.as_view(), name="api-webhook-actions"),
    path("account/", accounts.Me.as_view(), name="api-account"),
    path("account/password/", accounts.Password.as_view(), name="api-password"),
    path("account/tokens/", accounts.Tokens.as_view(), name="api-tokens"),
    path("account/tokens/<int:token_id>/", accounts.TokenDetail.as_view(), name="api-token"),
    path("people/", accounts.People.as_view(), name="api-people"),
    path("people/<int:user_id>/", accounts.PersonDetail.as_view(), name="api-person"),
    path("people/<int:user_id>/password-link/", accounts.PasswordLink.as_view(), name="api-password-link"),
    path("people/invitations/", accounts.Invitations.as_view(), name="api-invitations"),
    path(
        "people/invitations/<int:invitation_id>/", accounts.InvitationDetail.as_view(), name="api-invitation"
    ),
    path("schema/", reference.Schema.as_view(), name="api-schema"),
]
