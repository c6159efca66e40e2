# From the top of the source tree: docker build -f scheduler-server/Dockerfile .
FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dquick -DskipTests -pl scheduler-server -am package

FROM eclipse-temurin:25-jre
RUN apt-get update \
  && apt-get install -y --no-install-recommends curl \
  && rm -rf /var/lib/apt/lists/* \
  && groupadd --gid 10001 belfry \
  && useradd --uid 10001 --gid 10001 --create-home belfry
COPY --from=build /source/scheduler-server/target/belfry.jar /opt/belfry/lib/belfry.jar
COPY --from=build /source/belfry /opt/belfry/bin/belfry
ENV PATH=/opt/belfry/bin:$PATH
RUN BELFRY_AOT=wait belfry --version
# Numeric, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
EXPOSE 7700
ENTRYPOINT ["belfry"]
CMD ["serve", "--host", "0.0.0.0"]
