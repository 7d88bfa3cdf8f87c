import json

import pytest
from django.core.files.storage import default_storage

from annotations.imports import run
from annotations.models import Annotation
from factcheck.claims import image_store
from factcheck.claims.models import Check, Evidence, Image, Import
from factcheck.files.rows import FileError
from tests.files.helpers import zipped
from tests.support.checks import make_check, picture
from tests.support.people import api


def stored(*fields):
    return list(Check.objects.order_by("pk").values_list(*fields, flat=len(fields) == 1))


def test_rows_become_checks_that_are_found_predicted_and_reviewed(bring, work, reviewer):
    table = (
        "id,claim,claim_image,claim_ocr,evidence,evidence_date,tags,group,source_url,private\n"
        '007,"a, ""b""\n100%s",a.jpg,SALE,The zeppelin landed.,2024-02-01,"#Flood, x",g,https://a.example/,yes\n'
        "8,=1+1,,,The zeppelin landed.,2024-02-01,flood,,,\n"
    )
    record = bring(zipped({"claims.csv": table, "a.jpg": picture()}), "posts.zip")
    work()

    first, second = Check.objects.order_by("pk")
    assert (record.summary, first.imported_from, first.pairing) == ("Added 2 checks.", record, "imported")
    assert stored("external_id", "claim__text", "status") == [
        ("007", 'a, "b"\n100%s', "done"),
        ("8", "=1+1", "done"),
    ]
    claim = first.claim
    assert (claim.ocr, claim.tag_names, claim.group, claim.private) == ("SALE", ["flood", "x"], "g", True)
    assert image_store.original(claim.image_id) == picture()
    assert str(Evidence.objects.get().published_on) == "2024-02-01"
    assert first.blind_draw != second.blind_draw
    assert len(api(reviewer).get("/api/v1/checks/?q=zeppelin").data["results"]) == 2
    assert api(reviewer).post("/api/v1/review/next/").status_code == 200


def test_a_row_is_a_repeat_by_its_id_and_content_together(bring, save):
    save(picture(1), "a.jpg")
    content = "id,claim,claim_image\n1,a,\n1,b,\n2,a,\n1,a,\n3,,a.jpg\n"
    assert bring(content).summary == "Added 4 checks. 1 row was already on the desk."
    assert bring(content).summary == "No checks were added. 5 rows were already on the desk."

    save(picture(2), "a.jpg")
    assert bring(content).added == 1


def test_an_interrupted_import_can_be_run_again(bring, monkeypatch):
    monkeypatch.setattr(run, "BATCH_ROWS", 2)
    content = "claim\n" + "\n".join("abcde")

    def interrupt(read, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bring(content, progress=interrupt)
    assert (Import.objects.get().status, stored("claim__text")) == ("failed", ["a", "b"])

    assert bring(content).added == 3
    assert stored("claim__text") == list("abcde")


def test_too_many_rows_are_refused_before_any_is_added(bring, set_limit, monkeypatch):
    monkeypatch.setattr(run, "BATCH_ROWS", 1)
    set_limit("IMPORT_ROWS", 2)
    with pytest.raises(FileError, match="FACTCHECK_MAX_IMPORT_ROWS"):
        bring("claim\na\nb\nc\n")
    assert not Check.objects.exists()


def test_a_files_label_is_final_until_a_review_replaces_it(bring, reviewer):
    record = bring("claim,evidence,label\na,b,support_text\n")
    check, annotation = Check.objects.get(), Annotation.objects.get()
    assert (check.final_label, check.review_state, check.awaits_review) == ("Support_Text", "settled", False)
    assert (annotation.origin, annotation.imported_from, annotation.author) == ("import", record, None)

    api(reviewer).post(f"/api/v1/checks/{check.pk}/annotations/", {"label": "Refute"})
    bring("claim,evidence,label\na,b,Insufficient_Text\n")

    assert stored("final_label", "review_state") == [("Refute", "settled")]


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        (",support,,", ("Support_Text", "", "", False)),
        ("a.jpg,support,,", ("", "", "", True)),
        ("a.jpg,support,similar,", ("Support_Multimodal", "", "", False)),
        ("a.jpg,Refute,different,pristine", ("Refute", "different", "pristine", False)),
        (",Refute,none,", ("Refute", "", "", False)),
        (",,,out_of_context", ("", "", "out_of_context", True)),
    ],
)
def test_a_label_says_no_more_than_the_file_did(bring, save, cells, outcome):
    save(picture(), "a.jpg")
    bring(
        f"claim,claim_image,evidence,evidence_image,label,image_relation,caption_label\na,a.jpg,b,{cells}\n"
    )
    assert stored("final_label", "final_image_relation", "final_caption", "awaits_review") == [outcome]
    assert Annotation.objects.count() == 1


def test_a_sheet_that_was_labelled_since_adds_its_labels_once(bring):
    bring("claim,evidence\na,b\n")
    labelled = "claim,evidence,label\na,b,Refute\na,b,Support_Text\n"

    first, second = bring(labelled), bring(labelled)

    assert (first.added, first.labelled, second.labelled) == (0, 1, 0)
    assert "another label" in first.problems[0]["cause"]
    assert stored("final_label") == ["Refute"]


def test_sending_rows_again_as_private_makes_them_private_and_never_the_reverse(bring):
    bring("claim\na\nb\nc\n")
    bring("claim\na\n", private=True)
    bring("claim,private\na,no\nb,yes\n")
    assert stored("claim__private") == [True, True, False]


def test_an_export_keeps_twins_apart_and_adds_nothing_to_its_own_desk(bring):
    own = make_check("a", "b")
    rows = [
        {"check_id": own.pk + offset, "claim": claim, "evidence": "b"} for offset, claim in enumerate("acc")
    ]
    assert bring(json.dumps(rows), "export.json").added == 2
    assert bring(json.dumps(rows), "export.json").added == 0
    assert bring(json.dumps([{"check_id": own.pk, "claim": "From another desk"}]), "export.json").added == 1


def test_bad_rows_come_back_in_a_file_that_can_be_fixed_and_sent_again(bring, save):
    save(picture(7), "good.jpg")
    save(b"not a picture", "broken.jpg")
    record = bring(
        "id;claim;claim_image;evidence;evidence_image;label\n"
        "1;fine;;b;;\n"
        "2;=1+1;;'=quoted;;Refuted\n"
        "3;pictures;good.jpg;;broken.jpg;\n"
    )
    assert [problem["where"] for problem in record.problems] == ["line 3", "line 4"]
    assert (record.added, Image.objects.count()) == (1, 0)
    assert not default_storage.exists(image_store.original_name(image_store.inspect(picture(7)).pk))

    returned = default_storage.open(record.bad_rows_file).read()
    assert b",'=1+1," in returned
    again = bring(returned.replace(b",Refuted", b",Refute").replace(b",broken.jpg,", b",good.jpg,"))

    assert (again.added, again.bad) == (2, 0)
    assert stored("claim__text", "evidence__text")[1] == ("=1+1", "'=quoted")


def test_no_text_upsets_the_database(bring):
    odd = "a\0b\ud83d"
    fields = ("id", "claim", "evidence", "tags", "group", "claim_ocr", "evidence_title")
    rows = [dict.fromkeys(fields, odd), {"claim": "x", "label": odd, odd: odd}, {"claim_image": odd}]
    rows += [{"claim": "x", "tags": "y" * 61}, {"claim": "x", "id": "y" * 1001}]

    record = bring(json.dumps(rows), "claims.json")

    assert (stored("claim__text"), record.bad) == (["ab\ufffd"], 4)
