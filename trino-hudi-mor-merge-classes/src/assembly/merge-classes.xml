<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>merge-classes</id>
    <formats>
        <format>zip</format>
    </formats>
    <!-- the plugin loads this folder together with the jars of a user -->
    <baseDirectory>trino-hudi-mor/merge-classes</baseDirectory>

    <dependencySets>
        <dependencySet>
            <useProjectArtifact>false</useProjectArtifact>
            <scope>runtime</scope>
            <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
        </dependencySet>
    </dependencySets>
</assembly>
