<?xml version="1.0" encoding="UTF-8"?>
<!-- Coral translates Hive views, which this connector does not read. Trino's metastore clients link against one interface of it -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>trimmed</id>
    <formats>
        <format>jar</format>
    </formats>
    <includeBaseDirectory>false</includeBaseDirectory>

    <dependencySets>
        <dependencySet>
            <useProjectArtifact>false</useProjectArtifact>
            <includes>
                <include>io.trino.coral:coral</include>
            </includes>
            <unpack>true</unpack>
            <unpackOptions>
                <includes>
                    <include>com/linkedin/coral/common/HiveMetastoreClient.class</include>
                    <include>**/LICENSE*</include>
                </includes>
            </unpackOptions>
        </dependencySet>
    </dependencySets>
</assembly>
