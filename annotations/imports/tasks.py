from annotations.imports import services
from annotations.imports.run import run_import
from factcheck.claims.jobs.handlers import JobFailed, Run, enqueue, handler
from factcheck.claims.models import Import
from factcheck.files.rows import FileError


@handler("import")
def import_upload(run: Run, import_id: int) -> None:
    if not (record := Import.objects.filter(pk=import_id, job=run.job).first()):
        return
    if record.state == Import.State.RUNNING:
        try:
            with services.opened(record) as table:
                run_import(record, table, lambda read, total: run.progress("Importing", read / total))
        except FileError as error:
            services.fail(record, str(error))
            raise JobFailed(f"Import {import_id} has a file that cannot be read.") from error
    if record.state == Import.State.DONE:
        services.forget_upload(record)


@handler("expire_upload")
def expire_upload(run: Run, import_id: int) -> None:
    if not (record := Import.objects.filter(pk=import_id).first()):
        return
    if record.status == Import.State.RUNNING:
        enqueue("expire_upload", wait=services.UPLOAD_KEPT_SECONDS, import_id=import_id)
        return
    services.forget_upload(record)
    Import.objects.filter(pk=import_id, state=Import.State.DRAFT).delete()
