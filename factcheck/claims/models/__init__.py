from factcheck.claims.models.checks import Check, Event, Prediction, ReviewState
from factcheck.claims.models.content import Claim, Evidence, Image, Tag
from factcheck.claims.models.imports import Import
from factcheck.claims.models.jobs import Job, Leasable, Priority, Queue, Status, Worker
from factcheck.claims.models.versions import ModelVersion, Promotion

__all__ = [
    "Check",
    "Claim",
    "Event",
    "Evidence",
    "Image",
    "Import",
    "Job",
    "Leasable",
    "ModelVersion",
    "Prediction",
    "Priority",
    "Promotion",
    "Queue",
    "ReviewState",
    "Status",
    "Tag",
    "Worker",
]
