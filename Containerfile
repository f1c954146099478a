# An image with usbox-harness and the usual toolchains. docs/install.md says how to build and run it.
ARG BASE=debian:13-slim

FROM ${BASE} AS build
WORKDIR /source
COPY ci/setup ci/setup
RUN bash ci/setup build
COPY . .
RUN cmake -S . -B build -G Ninja -DBUILD_TESTING=OFF && \
    cmake --build build && \
    cmake --install build --strip --prefix /installed

FROM ${BASE}
# Debian's packages for what the suites build and run.
ARG PACKAGES="g++ make python3 python3-pytest default-jdk-headless junit4 junit5 nodejs"
RUN apt-get update && \
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends tzdata ${PACKAGES} && \
    rm -rf /var/lib/apt/lists/*
COPY --from=build /installed /usr/local
WORKDIR /work
ENTRYPOINT ["usbox-harness"]
CMD ["--help"]
