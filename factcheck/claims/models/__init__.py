from factcheck.claims.models.checks import Check, Event, Prediction, ReviewState
from factcheck.claims.models.content import Claim, Evidence, Image, Tag
from factcheck.claims.models.imports import Import
from factcheck.claims.models.jobs import Job, Leasable, Priority, Queue, Status, Worker

__all__ = [
    "Check",
    "Claim",
    "Event",
    "Evidence",
    "Image",
    "Import",
    "Job",
    "Leasable",
    "Prediction",
    "Priority",
    "Queue",
    "ReviewState",
    "Status",
    "Tag",
    "Worker",
]
