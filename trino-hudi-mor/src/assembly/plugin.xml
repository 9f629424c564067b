<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
    <id>plugin</id>
    <formats>
        <format>zip</format>
    </formats>
    <!-- no version in the name: Trino would load an old folder beside a new one -->
    <baseDirectory>trino-hudi-mor</baseDirectory>

    <files>
        <file>
            <source>../LICENSE</source>
        </file>
    </files>

    <dependencySets>
        <dependencySet>
            <scope>runtime</scope>
            <!-- artifact names repeat across groups -->
            <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
        </dependencySet>
    </dependencySets>
</assembly>
