# A cluster for trials and for the product tests. It has no authentication and keeps no data.
name: trino-hudi-mor

x-trino: &trino
  build:
    context: ../..
    dockerfile: product-tests/docker/Dockerfile
  # The image sizes its heap by this
  mem_limit: 3g
  environment:
    AWS_EC2_METADATA_DISABLED: "true"
  depends_on: [metastore, s3]

services:
  coordinator:
    <<: *trino
    ports: ["127.0.0.1:8080:8080"]
    configs:
      - source: coordinator
        target: /etc/trino/config.properties
      - source: catalog
        target: /etc/trino/catalog/lake.properties

  worker:
    <<: *trino
    deploy:
      replicas: 2
    configs:
      - source: worker
        target: /etc/trino/config.properties

  # The same jars and settings as the product tests start
  metastore:
    image: eclipse-temurin:25-jre
    working_dir: /tmp
    command:
      - java
      - -Xmx512M
      - -cp
      - /metastore/conf:/metastore/lib/*
      - org.apache.hadoop.hive.metastore.HiveMetaStore
    volumes:
      - ../servers/conf:/metastore/conf:ro
      - ../servers/metastore/target/lib:/metastore/lib:ro
    ports: ["127.0.0.1:9083:9083"]

  s3:
    image: chrislusf/seaweedfs:4.18
    command:
      - server
      - -ip.bind=0.0.0.0
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=64
      - -volume.max=50
      - -s3
      - -s3.port=8333
      - -s3.port.iceberg=0
      - -s3.config=/etc/seaweedfs/s3.json
    volumes:
      - ../servers/conf/s3.json:/etc/seaweedfs/s3.json:ro
    ports: ["127.0.0.1:8333:8333"]

configs:
  coordinator:
    content: |
      coordinator=true
      node-scheduler.include-coordinator=false
      discovery.uri=http://coordinator:8080
      catalog.management=dynamic
  worker:
    content: |
      coordinator=false
      discovery.uri=http://coordinator:8080
      catalog.management=dynamic
  catalog:
    content: |
      connector.name=hudi_mor
      hive.metastore.uri=thrift://metastore:9083
      fs.s3.enabled=true
      s3.endpoint=http://s3:8333
      s3.region=us-east-1
      s3.path-style-access=true
      s3.aws-access-key=test
      s3.aws-secret-key=testsecret
