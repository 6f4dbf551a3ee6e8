# From the top of the checkout: docker build -f deploy/Dockerfile -t mpeg7gen .

FROM python:3.12-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY xsd xsd
COPY mpeg7gen mpeg7gen
RUN python -m venv /opt/mpeg7gen \
    && /opt/mpeg7gen/bin/pip install --no-cache-dir ".[broker]" \
    && /opt/mpeg7gen/bin/mpeg7gen models fetch --models /opt/mpeg7gen/models \
    && chmod -R a+rX /opt/mpeg7gen

FROM python:3.12-slim
COPY --from=build /opt/mpeg7gen /opt/mpeg7gen
# Any user may write to the two volumes, so the container can run as the owner of the archive's folders.
RUN useradd --uid 10001 --home-dir /var/lib/mpeg7gen --shell /usr/sbin/nologin mpeg7gen \
    && install --directory --mode 1777 /var/lib/mpeg7gen /var/tmp/mpeg7gen
ENV PATH=/opt/mpeg7gen/bin:$PATH \
    HOME=/var/lib/mpeg7gen \
    MPEG7GEN_MODELS=/opt/mpeg7gen/models \
    MPEG7GEN_STATE=/var/lib/mpeg7gen \
    TMPDIR=/var/tmp/mpeg7gen
VOLUME ["/var/lib/mpeg7gen", "/var/tmp/mpeg7gen"]
USER 10001:10001
ENTRYPOINT ["mpeg7gen"]
CMD ["watch", "/inbox", "-o", "/described", "--log-format", "json"]
