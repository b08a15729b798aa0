# vfxrender with Mesa's software renderer. docs/install.md shows how to run it.
FROM python:3.12-slim-bookworm AS build
COPY . /source
RUN sh /source/scripts/system-packages.sh compiler \
    && python -m venv /opt/vfxrender \
    && /opt/vfxrender/bin/pip install --no-cache-dir /source

FROM python:3.12-slim-bookworm
COPY scripts/system-packages.sh /tmp/
RUN sh /tmp/system-packages.sh driver && rm -rf /tmp/system-packages.sh /var/lib/apt/lists/*
COPY --from=build /opt/vfxrender /opt/vfxrender
# Any user can keep Mesa's compiled shaders here.
ENV PATH=/opt/vfxrender/bin:$PATH XDG_CACHE_HOME=/tmp/cache
WORKDIR /work
ENTRYPOINT ["vfxrender"]
CMD ["--help"]
