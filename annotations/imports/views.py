from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotations.imports import services
from annotations.imports.preview import Preview, first_preview, preview_of
from factcheck.accounts.http import UserRequest
from factcheck.claims.models import Import
from factcheck.config import MB, limits
from factcheck.files.columns import FIELDS
from factcheck.responses import go_to, refusals_as_messages

PAGE_SIZE = 25
MAIN_FIELDS = ("claim", "claim_image", "evidence", "evidence_image", "label", "id")


class TermsForm(forms.Form):
    private = forms.BooleanField(required=False)
    licence = forms.CharField(required=False, max_length=200)


@require_http_methods(["GET", "HEAD", "POST"])
def index(request: UserRequest) -> HttpResponse:
    imports = services.imports_visible_to(request.user)
    if request.method == "POST":
        with refusals_as_messages(request):
            if "file" not in request.FILES:
                raise ValidationError("Choose a file to import.")
            record = services.receive(request.user, request.FILES.getlist("file")[0])
            return go_to(request, record.get_absolute_url())
        return go_to(request, request.path)
    context = {
        "page": Paginator(imports, PAGE_SIZE).get_page(request.GET.get("page")),
        "max_bytes": int(limits().import_mb * MB),
        "too_large": limits().refusal("import_mb", float("inf"), "This file"),
    }
    return render(request, "imports/index.html", context)


@require_safe
def detail(request: UserRequest, import_id: int) -> HttpResponse:
    record = services.find(request.user, import_id)
    if record.status == Import.State.DRAFT:
        return render(request, "imports/draft.html", _preview_context(record, first_preview(record)))
    links = {} if record.status == Import.State.RUNNING else services.link_counts(record)
    return render(request, "imports/detail.html", {"record": record, "links": links})


@require_POST
def preview(request: UserRequest, import_id: int) -> HttpResponse:
    record = services.find(request.user, import_id)
    found = preview_of(record, _mapping(request.POST))
    return render(request, "imports/_preview.html", _preview_context(record, found))


@require_safe
def progress(request: UserRequest, import_id: int) -> HttpResponse:
    record = services.find(request.user, import_id)
    if record.status != Import.State.RUNNING:
        return go_to(request, record.get_absolute_url())
    return render(request, "imports/_progress.html", {"record": record})


@require_POST
def act(request: UserRequest, import_id: int) -> HttpResponse:
    user, record = request.user, services.find(request.user, import_id)
    with refusals_as_messages(request):
        match request.POST.get("action"):
            case "start":
                services.describe(user, record, **_terms(request.POST))
                services.start(user, record, _mapping(request.POST))
            case "resume":
                services.start(user, record)
            case "describe":
                services.describe(user, record, **_terms(request.POST))
                messages.success(request, "Saved. This holds for datasets that are made from now on.")
            case "cancel":
                services.cancel(user, record)
            case "refetch":
                services.refetch(user, record)
            case "discard":
                services.discard(user, record)
                return redirect("imports")
    return redirect(record)


@require_safe
def bad_rows(request: UserRequest, import_id: int) -> FileResponse:
    return bad_rows_response(services.find(request.user, import_id))


def bad_rows_response(record: Import) -> FileResponse:
    if not record.bad_rows_file or not default_storage.exists(record.bad_rows_file):
        raise Http404
    file = default_storage.open(record.bad_rows_file)
    name = f"import-{record.pk}.bad-rows.csv"
    return FileResponse(file, as_attachment=True, filename=name, content_type="text/csv; charset=utf-8")


def _terms(sent: QueryDict) -> dict[str, Any]:
    if not (form := TermsForm(sent)).is_valid():
        raise ValidationError("A licence is plain text of at most 200 characters.")
    return form.cleaned_data


def _mapping(sent: QueryDict) -> dict[str, str]:
    return {
        # Browsers send each line break in a heading as CR LF.
        field: str(sent[f"column-{field}"]).replace("\r\n", "\n")
        for field in FIELDS
        if f"column-{field}" in sent
    }


def _preview_context(record: Import, found: Preview) -> dict[str, Any]:
    fields = [
        {"name": name, "words": FIELDS[name], "column": found.mapping.get(name, "")}
        for name in dict.fromkeys([*MAIN_FIELDS, *FIELDS])
    ]
    others = fields[len(MAIN_FIELDS) :]
    return {
        "record": record,
        "preview": found,
        "main_fields": fields[: len(MAIN_FIELDS)],
        "other_fields": others,
        "others_found": [field["words"] for field in others if field["column"]],
        "unused": [column for column in found.columns if column not in found.mapping.values()],
    }
