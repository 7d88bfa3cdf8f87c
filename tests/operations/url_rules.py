"""The least role that each route lets in. A check or a claim in a path is someone else's."""

from tests.support.checks import upload

RULES = {
    "anyone": """
        GET /healthz
        GET POST /login/
        GET POST /login/code/
        GET POST /join/{secret}/
        POST /sign-on/
        GET /sign-on/done/
    """,
    "metrics token": """
        GET /metrics
    """,
    "submitter": """
        GET /
        POST /logout/
        GET /account/
        POST /account/preferences/
        POST /account/password/
        GET POST /account/two-factor/
        POST /account/tokens/
        POST /account/tokens/{token_id}/revoke/
        GET POST /new/
        GET /workers/
        GET /checks/
        GET /checks/count/
        POST /checks/actions/
        GET /reference/
        GET POST /api/v1/checks/
        POST /api/v1/checks/batch/
        GET /api/v1/checks/count/
        POST /api/v1/checks/actions/
        GET /api/v1/claims/
        GET /api/v1/workers/
        GET PATCH /api/v1/account/
        POST /api/v1/account/password/
        GET POST /api/v1/account/tokens/
        DELETE /api/v1/account/tokens/{token_id}/
        GET /api/v1/schema/
    """,
    "reviewer": """
        GET /images/{sha256}/{size}
        POST /images/{sha256}/graphic
        GET /dashboard/
        GET /checks/{check_id}/
        GET /checks/{check_id}/progress/
        POST /checks/{check_id}/image-text/
        POST /checks/{check_id}/actions/
        POST /checks/{check_id}/undo/{annotation_id}/
        GET /review/
        POST /review/cards/
        GET /review/remaining/
        POST /review/release/
        POST /review/unskip/
        GET POST /claims/{claim_id}/
        POST /claims/{claim_id}/triage/
        POST /claims/{claim_id}/search/
        POST /claims/{claim_id}/split/
        POST /claims/{claim_id}/join/
        GET /claims/{claim_id}/report/
        GET /backlog/
        GET /library/
        GET /library/{evidence_id}/
        GET /library/fetched/{capture_id}/
        GET /second-look/
        POST /second-look/{check_id}/keep/
        GET PATCH /api/v1/checks/{check_id}/
        GET /api/v1/checks/{check_id}/history/
        GET POST /api/v1/checks/{check_id}/annotations/
        POST /api/v1/checks/{check_id}/annotations/{annotation_id}/undo/
        POST DELETE /api/v1/checks/{check_id}/skip/
        GET /api/v1/dashboard/
        GET /api/v1/review/
        POST /api/v1/review/release/
        DELETE /api/v1/review/skipped/
        POST /api/v1/review/next/
        GET /api/v1/images/{sha256}/
        GET PUT /api/v1/images/{sha256}/flag/
        GET /api/v1/tags/
        GET PATCH /api/v1/claims/{claim_id}/
        POST /api/v1/claims/{claim_id}/checks/
        POST /api/v1/claims/{claim_id}/search/
        POST /api/v1/claims/{claim_id}/split/
        POST /api/v1/claims/{claim_id}/join/
        GET /api/v1/library/
        GET /api/v1/library/{evidence_id}/
        GET /api/v1/second-look/
        POST /api/v1/second-look/{check_id}/keep/
    """,
    "editor": """
        GET /claims/{claim_id}/claimreview.json
        GET /api/v1/claims/{claim_id}/claimreview/
        GET /models/
        GET /models/activity/
        GET /models/{version_id}/
        GET /api/v1/models/
        GET /api/v1/models/{version_id}/
        GET /api/v1/training/
        GET POST /claims/{claim_id}/verdict/
        POST /library/{evidence_id}/
        GET POST /library/sources/
        GET POST /imports/
        GET /imports/{import_id}/
        POST /imports/{import_id}/preview/
        GET /imports/{import_id}/progress/
        POST /imports/{import_id}/actions/
        GET /imports/{import_id}/bad-rows.csv
        GET POST /export/
        GET /export/summary/
        GET /export/files/
        GET /export/{export_id}/download/
        POST /export/{export_id}/remove/
        POST /models/train/
        POST /models/jobs/{job_id}/cancel/
        POST /models/policy/
        POST /models/upload/
        POST /models/{version_id}/promote/
        POST /models/{version_id}/rollback/
        POST /models/{version_id}/compare/
        POST /models/{version_id}/remove/
        GET /models/{version_id}/download/
        POST /api/v1/claims/{claim_id}/verdict/
        PATCH /api/v1/library/{evidence_id}/
        GET POST /api/v1/library/sources/
        GET /api/v1/library/sources/{source_id}/
        GET POST /api/v1/imports/
        GET PATCH DELETE /api/v1/imports/{import_id}/
        POST /api/v1/imports/{import_id}/preview/
        POST /api/v1/imports/{import_id}/start/
        POST /api/v1/imports/{import_id}/cancel/
        POST /api/v1/imports/{import_id}/refetch/
        GET /api/v1/imports/{import_id}/bad-rows/
        GET POST /api/v1/exports/
        GET /api/v1/exports/count/
        GET DELETE /api/v1/exports/{export_id}/
        GET /api/v1/exports/{export_id}/file/
        POST /api/v1/models/
        POST /api/v1/models/rollback/
        DELETE /api/v1/models/{version_id}/
        POST /api/v1/models/{version_id}/promote/
        POST /api/v1/models/{version_id}/compare/
        GET /api/v1/models/{version_id}/file/
        PATCH /api/v1/training/
        POST /api/v1/training/jobs/
        GET DELETE /api/v1/training/jobs/{job_id}/
    """,
    "admin": """
        GET /status/
        GET /audit/
        GET POST /claims/{claim_id}/erase/
        POST /library/sources/{source_id}/unsubscribe/
        GET /people/
        POST /people/invitations/
        POST /people/invitations/{invitation_id}/withdraw/
        POST /people/{user_id}/role/
        POST /people/{user_id}/deactivate/
        POST /people/{user_id}/password-link/
        GET POST /webhooks/
        POST /webhooks/{webhook_id}/ping/
        POST /webhooks/{webhook_id}/pause/
        POST /webhooks/{webhook_id}/resume/
        POST /webhooks/{webhook_id}/remove/
        GET /api/v1/status/
        GET /api/v1/audit/
        POST /api/v1/claims/{claim_id}/erase/
        DELETE /api/v1/library/sources/{source_id}/
        GET POST /api/v1/webhooks/
        GET DELETE /api/v1/webhooks/{webhook_id}/
        POST /api/v1/webhooks/{webhook_id}/actions/
        GET /api/v1/people/
        PATCH /api/v1/people/{user_id}/
        POST /api/v1/people/{user_id}/password-link/
        GET POST /api/v1/people/invitations/
        DELETE /api/v1/people/invitations/{invitation_id}/
    """,
}

# Where a request must be well formed to get as far as the question of who sent it.
BODIES = {
    "/api/v1/checks/{check_id}/annotations/": {"label": "Refute"},
    "/api/v1/checks/{check_id}/": {"claim_ocr": "Text"},
    "/api/v1/claims/{claim_id}/verdict/": {"verdict": "false", "rationale": "It is open."},
    "/api/v1/library/{evidence_id}/": {"withdrawn": True},
    "/library/{evidence_id}/": {"withdrawn": True},
    "/claims/{claim_id}/join/": {"repeats": lambda things: things["claim_id"]},
    "/api/v1/claims/{claim_id}/join/": {"repeats": lambda things: things["claim_id"]},
    "/api/v1/review/release/": {"ids": []},
    "/api/v1/people/invitations/": {"role": "reviewer"},
    "/api/v1/imports/": {"file": lambda _: upload(b"claim\nA claim", "a.csv")},
    "/api/v1/models/": {"file": lambda _: upload(b"Not a model", "a.zip")},
    "/api/v1/exports/": {"format": "jsonl"},
    "/api/v1/webhooks/": {"url": "https://hook.example/", "events": ["check.predicted"]},
    "/api/v1/webhooks/{webhook_id}/actions/": {"action": "pause"},
}
