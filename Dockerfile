# One image for the site and every worker. Its torch is the CUDA build, which also runs without a GPU.
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/desk
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.cache/pip \
    /opt/desk/bin/pip install --constraint constraints.txt '.[systems]'

FROM python:3.11-slim-bookworm
# Tesseract's codes for the scripts that the bundled text reader lacks.
ARG OCR_LANGUAGES="ara ben ell heb hin kor rus tha"
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 tesseract-ocr \
        $(printf 'tesseract-ocr-%s ' $OCR_LANGUAGES) \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home desk \
    && install --directory --owner desk --group desk --mode 700 /data /models
COPY --from=build /opt/desk /opt/desk
ENV PATH=/opt/desk/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    FACTCHECK_HOME=/data \
    FACTCHECK_CACHE=/models/desk \
    HF_HOME=/models/hub \
    FACTCHECK_LOG_JSON=true
USER 10001
WORKDIR /data
VOLUME ["/data", "/models"]
EXPOSE 8000
CMD ["factcheck", "serve", "--host", "0.0.0.0"]
