from factcheck.claims.models import Check
from tests.support.people import api


def answer(user, check, label="Refute", **fields):
    return api(user).post(
        f"/api/v1/checks/{getattr(check, 'pk', check)}/annotations/", {"label": label, **fields}
    )


def undo(user, reply):
    annotation = reply.json()
    return api(user).post(f"/api/v1/checks/{annotation['check_id']}/annotations/{annotation['id']}/undo/")


def next_id(user, query=""):
    reply = api(user).post(f"/api/v1/review/next/?{query}")
    return None if reply.status_code == 204 else reply.json()["id"]


def work_through(user, query=""):
    """Label all that the queue serves, and return the ids in order."""
    served = []
    while check_id := next_id(user, query):
        served.append(check_id)
        assert answer(user, check_id).status_code == 201
    return served


def outcome(check):
    return Check.objects.values_list("review_state", "final_label").get(pk=check.pk)
