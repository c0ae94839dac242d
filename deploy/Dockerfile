# From the top of the checkout: docker build -f deploy/Dockerfile -t brume .
ARG BASE=docker.io/library/debian:12.11-slim

FROM ${BASE} AS build
WORKDIR /src
COPY deploy/install-packages.sh deploy/
COPY deploy/packages deploy/packages
RUN deploy/install-packages.sh build deb
COPY . .
RUN cmake -S . -B /build --log-level=WARNING \
    && cmake --build /build --parallel "$(nproc)" --target package

FROM ${BASE}
COPY --from=build /build/brume_*.deb /tmp/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends /tmp/brume_*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* /var/cache/apt/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin brume \
    && install -d -o brume -g brume /data
ENV BRUME_HOST=0.0.0.0 BRUME_PORT=8080 BRUME_DATA_DIR=/data
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["brume", "health"]
ENTRYPOINT ["brume"]
CMD ["serve"]
