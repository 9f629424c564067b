<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>hdfs</id>
    <formats>
        <format>zip</format>
    </formats>
    <!-- Trino loads this folder of a plugin in a class loader of its own -->
    <baseDirectory>trino-hudi-mor/hdfs</baseDirectory>

    <dependencySets>
        <dependencySet>
            <useProjectArtifact>false</useProjectArtifact>
            <scope>runtime</scope>
            <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
        </dependencySet>
    </dependencySets>
</assembly>
