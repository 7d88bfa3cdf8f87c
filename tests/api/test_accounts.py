from django.test import Client
from rest_framework.test import APIClient

from tests.support.people import PASSWORD, api

NEW_PASSWORD = "quince ladder estuary"


def test_a_token_works_until_its_owner_revokes_it(reviewer, colleague):
    made = api(reviewer).post("/api/v1/account/tokens/", {"name": "bot"}).json()
    bot, path = (
        APIClient(headers={"Authorization": f"Token {made['token']}"}),
        f"/api/v1/account/tokens/{made['id']}/",
    )

    assert made["token"] not in bot.get("/api/v1/account/tokens/").text
    assert api(colleague).delete(path).status_code == 404
    assert bot.delete(path).status_code == 204
    assert bot.get("/api/v1/account/").status_code == 401


def test_preferences_change_and_the_role_does_not(submitter):
    me = api(submitter).patch("/api/v1/account/", {"blur_images": True, "role": "admin"}).json()

    assert (me["blur_images"], me["role"]) == (True, "submitter")


def test_changing_the_password_needs_the_old_one(reviewer):
    def change(old, new):
        return api(reviewer).post("/api/v1/account/password/", {"old_password": old, "new_password": new})

    assert list(change("wrong", NEW_PASSWORD).json()["fields"]) == ["old_password"]
    assert list(change(PASSWORD, "123").json()["fields"]) == ["new_password"]
    assert change(PASSWORD, NEW_PASSWORD).status_code == 204
    assert Client().login(username="reviewer", password=NEW_PASSWORD)


def test_an_admin_invites_promotes_and_deactivates(admin):
    client = api(admin)
    link = client.post("/api/v1/people/invitations/", {"role": "reviewer"}).json()["link"]
    Client().post(link, {"username": "newcomer", "password": NEW_PASSWORD})
    path = f"/api/v1/people/{client.get('/api/v1/people/').json()['results'][0]['id']}/"

    promoted = client.patch(path, {"role": "editor"}, format="multipart").json()
    client.patch(path, {"active": False})

    assert (promoted["name"], promoted["role"], promoted["active"]) == ("newcomer", "editor", True)
    assert not Client().login(username="newcomer", password=NEW_PASSWORD)
    assert "only admin" in client.patch(f"/api/v1/people/{admin.pk}/", {"role": "editor"}).json()["detail"]


def test_a_withdrawn_password_link_stops_working(admin, reviewer):
    client = api(admin)
    link = client.post(f"/api/v1/people/{reviewer.pk}/password-link/").json()["link"]
    (listed,) = client.get("/api/v1/people/invitations/").json()["results"]
    assert (listed["password_of"], Client().get(link).status_code) == ("reviewer", 200)

    client.delete(f"/api/v1/people/invitations/{listed['id']}/")

    assert Client().get(link).status_code == 404


def test_only_admins_manage_people(editor):
    client, people = api(editor), "/api/v1/people/"

    replies = [
        client.get(people),
        client.patch(f"{people}{editor.pk}/", {"role": "admin"}),
        client.post(f"{people}{editor.pk}/password-link/"),
        client.get(f"{people}invitations/"),
        client.post(f"{people}invitations/", {"role": "admin"}),
        client.delete(f"{people}invitations/1/"),
    ]

    assert {reply.status_code for reply in replies} == {403}
