# Build from the top folder, after mvn package:  docker build -f docker/Dockerfile -t berth .
FROM eclipse-temurin:17-jre AS unpacked
ADD cli/target/berth-*.tar.gz /unpacked/
# This fails if there are archives of two versions.
RUN mv -T /unpacked/berth-* /opt/berth

FROM eclipse-temurin:17-jre
COPY --from=unpacked --chown=0:0 /opt/berth /opt/berth
RUN groupadd --gid 10001 berth \
    && useradd --uid 10001 --gid berth --home-dir /var/lib/berth --create-home --shell /usr/sbin/nologin berth
ENV PATH=/opt/berth/bin:$PATH
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/berth
EXPOSE 8080
ENTRYPOINT ["berth"]
CMD ["--help"]
