<?xml version="1.0" encoding="UTF-8"?>
<!-- Shows a local folder to the metastore and to Hive sync as s3://lake/warehouse, which spares them an S3 client -->
<configuration>
    <property>
        <name>fs.s3.impl</name>
        <value>org.apache.hadoop.fs.viewfs.ViewFileSystemOverloadScheme</value>
    </property>
    <property>
        <name>fs.viewfs.mounttable.lake.link./warehouse</name>
        <value>file:///tmp/mirror</value>
    </property>
</configuration>
