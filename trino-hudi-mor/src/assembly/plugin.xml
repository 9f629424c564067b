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
        <file>
            <source>${project.build.directory}/io.trino.coral_coral-trimmed.jar</source>
        </file>
        <file>
            <source>${project.build.directory}/org.rocksdb_rocksdbjni-${dep.rocksdb.version}-trimmed.jar</source>
        </file>
    </files>

    <dependencySets>
        <dependencySet>
            <scope>runtime</scope>
            <!-- artifact names repeat across groups -->
            <outputFileNameMapping>${artifact.groupId}_${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
            <excludes>
                <!-- the server provides these; the assembly would otherwise find them again through other dependencies -->
                <exclude>com.fasterxml.jackson.core:jackson-annotations</exclude>
                <exclude>io.airlift:slice</exclude>
                <exclude>io.opentelemetry:opentelemetry-api</exclude>
                <exclude>io.opentelemetry:opentelemetry-api-incubator</exclude>
                <exclude>io.opentelemetry:opentelemetry-common</exclude>
                <exclude>io.opentelemetry:opentelemetry-context</exclude>
                <exclude>io.trino:trino-spi</exclude>
                <exclude>org.locationtech.jts:jts-core</exclude>

                <!-- replaced by the trimmed jars above -->
                <exclude>io.trino.coral:coral</exclude>
                <exclude>org.rocksdb:rocksdbjni</exclude>

                <!-- optional native code for other systems than Linux -->
                <exclude>io.netty:*:jar:osx-*:*</exclude>
                <exclude>io.netty:*:jar:windows-*:*</exclude>
            </excludes>
        </dependencySet>
    </dependencySets>
</assembly>
