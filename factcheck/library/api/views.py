from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotations import visibility
from annotations.api.serializers import CheckSerializer
from factcheck.accounts.api_view import DeskView
from factcheck.api_schema import PAGING, page_of
from factcheck.library import publishing, queries, services, sources
from factcheck.library.api import inputs, serializers
from factcheck.library.api.serializers import ClaimSerializer, EvidenceSerializer, SourceSerializer
from factcheck.library.dossier import Dossier
from factcheck.library.queries import get_claim

CLAIMS, LIBRARY = extend_schema(tags=["claims"]), extend_schema(tags=["library"])


def _paged(request: Request, page: queries.Page[Any], shape: Any) -> Response:
    following = replace_query_param(request.build_absolute_uri(), "page", page.number + 1)
    fields = {"next": following if page.has_next else None, "results": page.results}
    return Response(shape(fields, context={"request": request}).data)


class ClaimView(DeskView):
    def describe(self, claim_id: int) -> Response:
        dossier = Dossier(self.user, get_claim(self.user, claim_id))
        return Response(ClaimSerializer(dossier, context={"request": self.request}).data)


@CLAIMS
class Inbox(DeskView):
    @extend_schema(
        operation_id="inbox", parameters=[inputs.InboxInput], responses=serializers.InboxSerializer
    )
    def get(self, request: Request) -> Response:
        """Claims by how often and how lately they came in, each with its repeats as one line."""
        page = queries.inbox(self.user, **inputs.InboxInput.read(request.query_params))
        return _paged(request, page, serializers.InboxSerializer)


@CLAIMS
class ClaimDetail(ClaimView):
    @extend_schema(responses=ClaimSerializer)
    def get(self, request: Request, claim_id: int) -> Response:
        """A claim with its checks, what the search found, and its verdict."""
        return self.describe(claim_id)

    @extend_schema(request=inputs.TriageInput, responses=ClaimSerializer)
    def patch(self, request: Request, claim_id: int) -> Response:
        """Set its status or owner. Any status but `closed` withdraws a verdict."""
        services.triage(self.user, get_claim(self.user, claim_id), **inputs.TriageInput.read(request.data))
        return self.describe(claim_id)


@CLAIMS
class ClaimChecks(DeskView):
    @extend_schema(request=inputs.EvidenceInput, responses={201: CheckSerializer})
    def post(self, request: Request, claim_id: int) -> Response:
        """Check the claim against more evidence."""
        fields = inputs.EvidenceInput.read(request.data)
        (seen,) = visibility.show(
            self.user, [services.add_check(self.user, get_claim(self.user, claim_id), **fields)]
        )
        return Response(CheckSerializer(seen, context={"request": request}).data, 201)


@CLAIMS
class Search(ClaimView):
    @extend_schema(request=None, responses=ClaimSerializer)
    def post(self, request: Request, claim_id: int) -> Response:
        """Search again now."""
        services.search_again(get_claim(self.user, claim_id))
        return self.describe(claim_id)


@CLAIMS
class Split(ClaimView):
    @extend_schema(request=None, responses=ClaimSerializer)
    def post(self, request: Request, claim_id: int) -> Response:
        """Take the claim out of its group of repeats."""
        services.split(self.user, get_claim(self.user, claim_id))
        return self.describe(claim_id)


@CLAIMS
class Join(ClaimView):
    @extend_schema(request=inputs.RepeatInput, responses=ClaimSerializer)
    def post(self, request: Request, claim_id: int) -> Response:
        """Mark the claim as a repeat of another."""
        repeated = get_claim(self.user, inputs.RepeatInput.read(request.data)["repeats"])
        services.join(self.user, get_claim(self.user, claim_id), repeated)
        return self.describe(claim_id)


@CLAIMS
class Verdict(ClaimView):
    @extend_schema(request=inputs.VerdictInput, responses=ClaimSerializer)
    def post(self, request: Request, claim_id: int) -> Response:
        """Close the claim and its repeats."""
        services.close(self.user, get_claim(self.user, claim_id), **inputs.VerdictInput.read(request.data))
        return self.describe(claim_id)


@CLAIMS
class ClaimReview(DeskView):
    @extend_schema(responses=dict)
    def get(self, request: Request, claim_id: int) -> Response:
        """The verdict as schema.org ClaimReview."""
        page_url = request.build_absolute_uri(reverse("claim-report", args=[claim_id]))
        return Response(publishing.claim_review(Dossier(self.user, get_claim(self.user, claim_id)), page_url))


@LIBRARY
class Library(DeskView):
    @extend_schema(
        operation_id="library", parameters=[inputs.LibraryInput], responses=serializers.LibrarySerializer
    )
    def get(self, request: Request) -> Response:
        """Evidence that holds every word of `q`, newest first."""
        page = queries.library(self.user, **inputs.LibraryInput.read(request.query_params))
        return _paged(request, page, serializers.LibrarySerializer)


@LIBRARY
class EvidenceDetail(DeskView):
    @extend_schema(responses=EvidenceSerializer)
    def get(self, request: Request, evidence_id: int) -> Response:
        """One piece of evidence."""
        evidence = queries.get_evidence(self.user, evidence_id)
        return Response(EvidenceSerializer(evidence, context={"request": request}).data)

    @extend_schema(request=inputs.WithdrawalInput, responses=EvidenceSerializer)
    def patch(self, request: Request, evidence_id: int) -> Response:
        """Keep it out of searches, or let it back in."""
        evidence = queries.get_evidence(self.user, evidence_id)
        sources.withdraw(self.user, evidence, **inputs.WithdrawalInput.read(request.data))
        return self.get(request, evidence_id)


@LIBRARY
class Sources(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(SourceSerializer))
    def get(self, request: Request) -> Response:
        """The files, links and feeds that evidence was taken from."""
        return self.page(sources.sources_visible_to(self.user), SourceSerializer)

    @extend_schema(request=inputs.SourceInput, responses={201: SourceSerializer})
    def post(self, request: Request) -> Response:
        """Add a file, a page or a feed. The worker reads it."""
        return Response(
            SourceSerializer(sources.add(self.user, **inputs.SourceInput.read(request.data))).data, 201
        )


@LIBRARY
class SourceDetail(DeskView):
    @extend_schema(responses=SourceSerializer)
    def get(self, request: Request, source_id: int) -> Response:
        """What a source has brought, and what could not be read."""
        return Response(
            SourceSerializer(get_object_or_404(sources.sources_visible_to(self.user), pk=source_id)).data
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, source_id: int) -> Response:
        """Unsubscribe from a feed."""
        sources.unsubscribe(self.user, get_object_or_404(sources.sources_visible_to(self.user), pk=source_id))
        return Response(status=204)
