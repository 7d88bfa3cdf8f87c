from django.core.exceptions import ValidationError

from annotations.exports import services
from annotations.models import Export
from factcheck.claims.jobs.handlers import JobFailed, Run, handler


@handler("export")
def build_export(run: Run, export_id: int) -> None:
    if export := Export.objects.filter(pk=export_id, file="", withdrawn="").first():
        try:
            services.build(export, run.progress)
        except ValidationError as error:
            raise JobFailed(" ".join(error.messages)) from error
        except OSError as error:
            raise JobFailed(f"The file could not be written: {error.strerror or error}.") from error
