# Trino with the plugin. Build the plugin's zip first; the context is the root of the checkout.
FROM eclipse-temurin:25-jdk AS unpacked
WORKDIR /plugin
COPY trino-hudi-mor/target/trino-hudi-mor-*.zip /plugin.zip
RUN jar --extract --file /plugin.zip

FROM trinodb/trino:483
COPY --from=unpacked --chown=trino:trino /plugin/ /usr/lib/trino/plugin/
