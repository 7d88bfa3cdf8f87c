from django.urls import path

from annotations.imports import api, views

pages = [
    path("", views.index, name="imports"),
    path("<int:import_id>/", views.detail, name="import"),
    path("<int:import_id>/preview/", views.preview, name="preview-import"),
    path("<int:import_id>/progress/", views.progress, name="import-progress"),
    path("<int:import_id>/actions/", views.act, name="act-on-import"),
    path("<int:import_id>/bad-rows.csv", views.bad_rows, name="bad-rows"),
]
calls = [
    path("", api.Imports.as_view(), name="api-imports"),
    path("<int:import_id>/", api.ImportDetail.as_view(), name="api-import"),
    path("<int:import_id>/preview/", api.ImportPreview.as_view(), name="api-preview-import"),
    path("<int:import_id>/start/", api.ImportStart.as_view(), name="api-start-import"),
    path("<int:import_id>/cancel/", api.ImportCancel.as_view(), name="api-cancel-import"),
    path("<int:import_id>/refetch/", api.ImportRefetch.as_view(), name="api-refetch-import"),
    path("<int:import_id>/bad-rows/", api.ImportBadRows.as_view(), name="api-bad-rows"),
]
