# docker build --tag hexflow [--build-arg EXTRAS=telegram,mcp] .
FROM python:3.12-slim-bookworm AS build
ARG EXTRAS=""
RUN python -m venv /opt/hexflow
COPY . /source
RUN --mount=type=cache,target=/root/.cache/pip \
    /opt/hexflow/bin/pip install "/source${EXTRAS:+[$EXTRAS]}"

FROM python:3.12-slim-bookworm
ARG LIBRARIES=""
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 $LIBRARIES \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 hex \
    && install --directory --owner=hex --group=hex --mode=700 /data /models
COPY --from=build /opt/hexflow /opt/hexflow
ENV PATH=/opt/hexflow/bin:$PATH \
    HEXFLOW_HOME=/data \
    HEXFLOW_MODELS=/models \
    HEXFLOW_API__HOST=0.0.0.0
USER hex
WORKDIR /home/hex
VOLUME ["/data", "/models"]
EXPOSE 8642
ENTRYPOINT ["hexflow"]
CMD ["run"]
