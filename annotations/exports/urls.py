from django.urls import path

from annotations.exports import views

urlpatterns = [
    path("", views.page, name="export"),
    path("summary/", views.summary, name="export-summary"),
    path("files/", views.files, name="export-files"),
    path("<int:export_id>/download/", views.download, name="download-export"),
    path("<int:export_id>/remove/", views.remove, name="remove-export"),
]
