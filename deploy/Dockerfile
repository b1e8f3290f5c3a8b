# One image for every service and command. From the project's root:
#
#   docker build --file deploy/Dockerfile --tag jurybox:0.1.0 .
#
# BASE is any image with glibc, useradd, and Python 3.11 or later with venv.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.txt ./
RUN python3 -m venv /opt/jurybox && /opt/jurybox/bin/pip install --quiet --requirement requirements.txt
COPY . ./
RUN /opt/jurybox/bin/pip install --quiet --no-deps . && /opt/jurybox/bin/pip uninstall --quiet --yes pip setuptools

FROM ${BASE}
LABEL org.opencontainers.image.title="Jurybox" \
      org.opencontainers.image.description="Tells a team whether its LLM application is good enough to release."
RUN useradd --uid 10001 --user-group --home-dir /data --no-log-init jurybox \
    && install --directory --owner jurybox --group root --mode 770 /data
COPY --from=build /opt/jurybox /opt/jurybox
ENV PATH=/opt/jurybox/bin:$PATH \
    LANG=C.UTF-8 \
    PYTHONUNBUFFERED=1 \
    JURYBOX_HOME=/data/.jurybox \
    JURYBOX_HOST=0.0.0.0
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
# The pages and JSON, gRPC, and metrics with the probes.
EXPOSE 8470 8471 8472
ENTRYPOINT ["jurybox"]
CMD ["serve"]
