from django.urls import path, re_path

from factcheck.claims import views

urlpatterns = [
    path("new/", views.upload, name="upload"),
    re_path(r"^images/(?P<sha256>[0-9a-f]{64})/(?P<size>thumb|view|full)$", views.image, name="image"),
    re_path(r"^images/(?P<sha256>[0-9a-f]{64})/graphic$", views.flag_image, name="flag-image"),
    path("workers/", views.worker_status, name="worker-status"),
    path("healthz", views.health, name="health"),
]
