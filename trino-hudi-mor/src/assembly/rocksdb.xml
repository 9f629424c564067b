<?xml version="1.0" encoding="UTF-8"?>
<!-- RocksDB's jar has native code for 15 platforms. This keeps the usual servers', and Apple silicon for bin/sql -->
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
                <include>org.rocksdb:rocksdbjni</include>
            </includes>
            <unpack>true</unpack>
            <unpackOptions>
                <includes>
                    <include>org/**</include>
                    <include>**/LICENSE*</include>
                    <include>librocksdbjni-linux64.so</include>
                    <include>librocksdbjni-linux-aarch64.so</include>
                    <include>librocksdbjni-osx-arm64.jnilib</include>
                </includes>
            </unpackOptions>
        </dependencySet>
    </dependencySets>
</assembly>
