<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <parent>
        <groupId>io.hudimor</groupId>
        <artifactId>hudi-mor-root</artifactId>
        <version>0.1.0-SNAPSHOT</version>
        <relativePath>../../pom.xml</relativePath>
    </parent>

    <artifactId>microbenchmarks</artifactId>
    <description>JMH benchmarks of the reader's inner loops, behind bin/microbench. Never part of the plugin.</description>

    <properties>
        <dep.jmh.version>1.37</dep.jmh.version>
    </properties>

    <dependencies>
        <dependency>
            <groupId>io.hudimor</groupId>
            <artifactId>reader-core</artifactId>
        </dependency>

        <dependency>
            <groupId>io.trino</groupId>
            <artifactId>trino-spi</artifactId>
        </dependency>

        <dependency>
            <groupId>org.openjdk.jmh</groupId>
            <artifactId>jmh-core</artifactId>
            <version>${dep.jmh.version}</version>
        </dependency>
    </dependencies>

    <profiles>
        <profile>
            <!-- JMH's generated code would not pass the checks, so it is built apart -->
            <id>jmh</id>
            <build>
                <directory>target/jmh</directory>
                <plugins>
                    <plugin>
                        <artifactId>maven-compiler-plugin</artifactId>
                        <configuration>
                            <annotationProcessorPaths>
                                <path>
                                    <groupId>org.openjdk.jmh</groupId>
                                    <artifactId>jmh-generator-annprocess</artifactId>
                                    <version>${dep.jmh.version}</version>
                                </path>
                            </annotationProcessorPaths>
                        </configuration>
                    </plugin>

                    <plugin>
                        <artifactId>maven-dependency-plugin</artifactId>
                        <executions>
                            <execution>
                                <goals>
                                    <goal>build-classpath</goal>
                                </goals>
                                <phase>package</phase>
                                <configuration>
                                    <outputFile>${project.build.directory}/classpath</outputFile>
                                </configuration>
                            </execution>
                        </executions>
                    </plugin>
                </plugins>
            </build>
        </profile>
    </profiles>
</project>
