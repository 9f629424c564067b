<?xml version="1.0" encoding="UTF-8"?>
<!-- Takes the place of Hadoop's long file of defaults, which would be parsed again for every Parquet file -->
<configuration>
    <property>
        <name>fs.file.impl</name>
        <value>io.hudimor.peer.table.PlainLocalFileSystem</value>
    </property>
</configuration>
