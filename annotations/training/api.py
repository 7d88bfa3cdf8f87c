from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.training import promotion, second_look, services, transfer, versions
from annotations.training.serializers import (
    DoubtSerializer,
    ModelReportSerializer,
    ModelSerializer,
    ModelUploadInput,
    PolicyInput,
    RollbackInput,
    TrainingInput,
    TrainingJobSerializer,
    TrainingSerializer,
)
from factcheck import paging
from factcheck.accounts.api_view import DeskView
from factcheck.accounts.models import User
from factcheck.api_schema import PAGING, page_of


def _overview(user: User) -> Response:
    return Response(TrainingSerializer(services.overview(user)).data)


class ModelVersions(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(ModelSerializer))
    def get(self, request: Request) -> Response:
        """The model versions, with their scores. For editors."""
        return self.page(versions.listed(self.user), ModelSerializer)

    @extend_schema(request={"multipart/form-data": ModelUploadInput}, responses={201: ModelSerializer})
    def post(self, request: Request) -> Response:
        """Upload a model. It can be promoted once a worker has given it a `comparison`."""
        versions.require_editor(self.user)
        version = transfer.upload(self.user, ModelUploadInput.read(request.data)["file"])
        return Response(ModelSerializer(version).data, 201)


class ModelDetail(DeskView):
    @extend_schema(responses=ModelReportSerializer)
    def get(self, request: Request, version_id: int) -> Response:
        """One version, with the checks that flipped."""
        version = versions.find(self.user, version_id)
        return Response(ModelReportSerializer(version, context={"user": self.user}).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, version_id: int) -> Response:
        """Delete a version that was never promoted."""
        versions.remove(self.user, version_id)
        return Response(status=204)


class ModelFile(DeskView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, version_id: int) -> FileResponse:
        """Download a version."""
        return transfer.download(self.user, version_id)


class ModelPromotion(DeskView):
    @extend_schema(request=None, responses=TrainingSerializer)
    def post(self, request: Request, version_id: int) -> Response:
        """Make a version the active model."""
        promotion.promote(self.user, version_id)
        return _overview(self.user)


class ModelRollback(DeskView):
    @extend_schema(request=RollbackInput, responses=TrainingSerializer)
    def post(self, request: Request) -> Response:
        """Undo the latest promotion. This turns automatic promotion off."""
        versions.require_editor(self.user)
        promotion.roll_back(self.user, RollbackInput.read(request.data).get("version"))
        return _overview(self.user)


class ModelComparison(DeskView):
    @extend_schema(request=None, responses={202: TrainingJobSerializer})
    def post(self, request: Request, version_id: int) -> Response:
        """Score a version again, beside the active model."""
        return Response(TrainingJobSerializer(services.compare(self.user, version_id)).data, 202)


class Training(DeskView):
    @extend_schema(responses=TrainingSerializer)
    def get(self, request: Request) -> Response:
        """The active model, and how training stands. For editors."""
        return _overview(self.user)

    @extend_schema(request=PolicyInput, responses=TrainingSerializer)
    def patch(self, request: Request) -> Response:
        """Turn automatic training or promotion on or off."""
        versions.require_editor(self.user)
        services.set_policy(self.user, **PolicyInput.read(request.data))
        return _overview(self.user)


class TrainingJobs(DeskView):
    @extend_schema(request=TrainingInput, responses={202: TrainingJobSerializer})
    def post(self, request: Request) -> Response:
        """Train a candidate. Ask for the job until it is `done` and names its version."""
        versions.require_editor(self.user)
        job = services.train(self.user, **TrainingInput.read(request.data))
        return Response(TrainingJobSerializer(job).data, 202)


class TrainingJobDetail(DeskView):
    @extend_schema(responses=TrainingJobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """A training job's progress."""
        return Response(TrainingJobSerializer(get_object_or_404(services.jobs(self.user), pk=job_id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, job_id: int) -> Response:
        """Cancel a training job."""
        services.cancel(self.user, job_id)
        return Response(status=204)


class SecondLook(DeskView):
    @extend_schema(parameters=PAGING, responses=page_of(DoubtSerializer))
    def get(self, request: Request) -> Response:
        """Final labels that are probably wrong, most suspect first. For reviewers."""
        doubts = second_look.doubts(self.user)
        shown, cursor = paging.page(
            doubts, request.query_params.get("cursor"), self.page_size, by="chance", descending=False
        )
        return self.paged(DoubtSerializer(second_look.show(self.user, shown), many=True).data, cursor)


class SecondLookKeep(DeskView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, check_id: int) -> Response:
        """Stand by a doubted label, which takes it off the list."""
        second_look.keep(self.user, check_id)
        return Response(status=204)
