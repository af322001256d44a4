# From the repository's root: docker build --file deploy/Dockerfile --tag querytab .
FROM debian:bookworm-slim AS runtime
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates curl openjdk-17-jre-headless \
 && rm -rf /var/lib/apt/lists/*

FROM runtime AS build
RUN apt-get update \
 && apt-get install --yes --no-install-recommends maven openjdk-17-jdk-headless
COPY . /source
RUN /source/deploy/release && mv /source/target/release/querytab-* /opt/querytab \
 && rm /opt/querytab/app/lib/boot/libduckdb_java.so_osx* /opt/querytab/app/lib/boot/libduckdb_java.so_windows*

FROM runtime
COPY --from=build /opt/querytab /opt/querytab
# The first run makes the class archive, which the image's own user could not write.
RUN /opt/querytab/querytab --version \
 && groupadd --gid 10001 querytab \
 && useradd --uid 10001 --gid 10001 --home-dir /data --no-create-home querytab \
 && install --directory --owner 10001 --group 10001 /data \
 && ln --symbolic /opt/querytab/querytab /usr/local/bin/querytab
USER 10001:10001
WORKDIR /data
# The store is one level down, where Querytab makes its own private directory whoever owns the volume.
# On this address the server refuses to start until sign-in is set up.
ENV QUERYTAB_DATA=/data/store QUERYTAB_SERVER_HOST=0.0.0.0 LANG=C.UTF-8
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=5m CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["querytab"]
CMD ["serve"]
