"""Whether this machine can run the models. Only `factcheck doctor` asks, since it may import torch."""

import shutil

from factcheck.operations.health import Finding, Level
from factcheck.verifier_setup import configured_settings
from verifier.catalog import Job
from verifier.models import Models
from verifier.runtimes import cuda_is_available
from verifier.store import is_fetched

ALWAYS_NEEDED = (Job.TEXT, Job.SENTENCE, Job.MULTILINGUAL_SENTENCE, Job.PICTURE, Job.CAPTION)


def findings() -> list[Finding]:
    models = Models(configured_settings())
    return [_models(models), _gpu(models), _tesseract()]


def _models(models: Models) -> Finding:
    cache = models.settings.cache
    if missing := [job.in_words for job in ALWAYS_NEEDED if not is_fetched(models.checkpoints[job], cache)]:
        fix = (
            "A models worker fetches them when it starts. It must reach huggingface.co, and have 10 GB free."
        )
        return Finding("Models", Level.WARNING, f"Not downloaded yet: {', '.join(missing)}.", fix)
    return Finding("Models", Level.OK, f"The {models.profile} profile is downloaded.")


def _gpu(models: Models) -> Finding:
    fix = "Install NVIDIA's driver and a CUDA build of torch. In Docker, use the gpu profile."
    if cuda_is_available():
        import torch

        unused = "" if models.cuda else ", unused since FACTCHECK_DEVICE is cpu"
        return Finding("GPU", Level.OK, f"{torch.cuda.get_device_name()}{unused}.")
    if models.cuda:
        return Finding("GPU", Level.FAULT, "FACTCHECK_DEVICE is cuda, and torch finds no GPU.", fix)
    if shutil.which("nvidia-smi"):
        return Finding("GPU", Level.WARNING, "NVIDIA's tools are here, and torch finds no GPU.", fix)
    return Finding("GPU", Level.OK, f"None. The models run on {models.cores} CPU cores.")


def _tesseract() -> Finding:
    if shutil.which("tesseract"):
        return Finding("Tesseract", Level.OK, "Installed.")
    detail = "Not installed, so text in images is not read in scripts such as Arabic and Devanagari."
    return Finding("Tesseract", Level.WARNING, detail, "Install it with the languages that you need.")
