<?xml version="1.0"?>
<!-- The files of this folder hide Hadoop's lists of defaults. Spark compresses each entry anew for every task, which slows small writes down. -->
<configuration>
    <property>
        <name>hadoop.tmp.dir</name>
        <value>${java.io.tmpdir}/hadoop-${user.name}</value>
    </property>
    <property>
        <name>fs.AbstractFileSystem.file.impl</name>
        <value>org.apache.hadoop.fs.local.LocalFs</value>
    </property>
</configuration>
