"""People using the desk, over HTTP."""

import random
import threading
import time
from collections import defaultdict

import numpy as np
import requests

from annotations.models import Annotation
from benchmarks.made_up import WORDS
from factcheck.accounts.models import User
from factcheck.accounts.services import create_token
from tests.support.people import site
from verifier.labels import Label

FILTERS = ["", "sort=least_sure", "sort=oldest", "review=disputed", "predicted=Refute", "final=Support_Text"]


class Person:
    def __init__(self, url, user, times, errors):
        self.url, self.times, self.errors, self.chance = url, times, errors, random.Random(user.pk)
        self.session, self.answered = requests.Session(), []
        self.session.headers["Authorization"] = f"Token {create_token(user, 'benchmark')}"
        self.session.cookies.update({name: cookie.value for name, cookie in site(user).cookies.items()})

    def call(self, name, method, path, **options):
        start = time.perf_counter()
        try:
            reply = self.session.request(
                method, self.url + path, timeout=60, allow_redirects=False, **options
            )
        except requests.RequestException as error:
            return self.errors.append(f"{path}: {error}")
        self.times[name].append(1000 * (time.perf_counter() - start))
        return (
            reply if reply.status_code in (200, 201) else self.errors.append(f"{path}: {reply.status_code}")
        )

    def review(self, pause=0.0):
        served = self.call("next", "POST", "/api/v1/review/next/")
        time.sleep(pause)
        if served:
            check, label = served.json()["id"], self.chance.choice(list(Label))
            if reply := self.call(
                "label", "POST", f"/api/v1/checks/{check}/annotations/", json={"label": label}
            ):
                self.answered.append(reply.json()["id"])

    def browse(self):
        query = self.chance.choice(FILTERS)
        self.call("list page", "GET", f"/checks/?{query}")
        deep = f"cursor={self.chance.randrange(1000, 1_000_000)}"
        self.call("list API", "GET", f"/api/v1/checks/?{self.chance.choice([query, deep])}")

    def search(self):
        """One or two words, as likely to be among the ten commonest as among the rarest."""
        ranks = [int(len(WORDS) ** self.chance.random()) - 1 for _ in range(self.chance.choice([1, 2]))]
        query = "+".join(WORDS[rank] for rank in ranks)
        self.call("search page", "GET", f"/checks/?q={query}")

    def dashboard(self):
        self.call("dashboard", "GET", "/dashboard/")

    def inbox(self):
        self.call("inbox", "GET", "/")


def people(url):
    times, errors = defaultdict(list), []
    return [Person(url, user, times, errors) for user in User.objects.order_by("pk")], times, errors


def one_at_a_time(url, rounds):
    (person, *_), times, errors = people(url)
    for number in range(-2, rounds):
        if number == 0:
            times.clear()
        person.review()
        person.browse()
        person.search()
        if number % 5 == 0:
            person.dashboard()
            person.inbox()
    report(times, errors)


def all_together(url, seconds, pause):
    """Each reviewer thinks between getting a check and answering, and now and then looks something up."""
    everyone, times, errors = people(url)
    end = time.monotonic() + seconds

    def work(person):
        time.sleep(person.chance.uniform(0, pause))
        while time.monotonic() < end:
            person.review(person.chance.uniform(0.5, 1.5) * pause)
            for share, errand in ((0.1, person.browse), (0.1, person.search), (0.01, person.dashboard)):
                if person.chance.random() < share:
                    errand()

    threads = [threading.Thread(target=work, args=(person,)) for person in everyone]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    report(times, errors)
    answered = [pk for person in everyone for pk in person.answered]
    print(
        f"Acknowledged labels: {len(answered)}, stored: {Annotation.objects.filter(pk__in=answered).count()}"
    )


def report(times, errors):
    for name, values in times.items():
        median, high, most = np.percentile(values, [50, 95, 100])
        print(
            f"{name:12} {len(values):5} calls, ms: median {median:4.0f}, 95th {high:4.0f}, most {most:5.0f}"
        )
    print(f"Errors: {len(errors)}", *errors[:5], sep="\n")
