from django.urls import path

from annotations.training import api, views

urlpatterns = [
    path("models/", views.models, name="models"),
    path("models/activity/", views.activity, name="model-activity"),
    path("models/train/", views.train, name="train-model"),
    path("models/jobs/<int:job_id>/cancel/", views.cancel, name="cancel-training"),
    path("models/policy/", views.policy, name="training-policy"),
    path("models/upload/", views.upload, name="upload-model"),
    path("models/<int:version_id>/", views.model, name="model"),
    path("models/<int:version_id>/promote/", views.promote, name="promote-model"),
    path("models/<int:version_id>/rollback/", views.roll_back, name="roll-back-model"),
    path("models/<int:version_id>/compare/", views.compare, name="compare-model"),
    path("models/<int:version_id>/remove/", views.remove, name="remove-model"),
    path("models/<int:version_id>/download/", views.download, name="download-model"),
    path("second-look/", views.doubts, name="second-look"),
    path("second-look/<int:check_id>/keep/", views.keep, name="keep-label"),
]

calls = [
    path("models/", api.ModelVersions.as_view(), name="api-models"),
    path("models/rollback/", api.ModelRollback.as_view(), name="api-model-rollback"),
    path("models/<int:version_id>/", api.ModelDetail.as_view(), name="api-model"),
    path("models/<int:version_id>/promote/", api.ModelPromotion.as_view(), name="api-model-promote"),
    path("models/<int:version_id>/compare/", api.ModelComparison.as_view(), name="api-model-compare"),
    path("models/<int:version_id>/file/", api.ModelFile.as_view(), name="api-model-file"),
    path("training/", api.Training.as_view(), name="api-training"),
    path("training/jobs/", api.TrainingJobs.as_view(), name="api-training-jobs"),
    path("training/jobs/<int:job_id>/", api.TrainingJobDetail.as_view(), name="api-training-job"),
    path("second-look/", api.SecondLook.as_view(), name="api-second-look"),
    path("second-look/<int:check_id>/keep/", api.SecondLookKeep.as_view(), name="api-keep-label"),
]
