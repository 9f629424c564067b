<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <!-- no parent, which would force Trino's library versions on Hive -->
    <groupId>io.hudimor</groupId>
    <artifactId>test-servers</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <packaging>pom</packaging>
    <description>Class paths of the programs that the product tests start</description>

    <modules>
        <module>metastore</module>
        <module>hive-sync</module>
        <module>stock-plugins</module>
    </modules>

    <properties>
        <!-- older releases do not run on JDK 25 -->
        <dep.hadoop.version>3.4.3</dep.hadoop.version>
    </properties>

    <dependencies>
        <dependency>
            <groupId>org.apache.hadoop</groupId>
            <artifactId>hadoop-client-api</artifactId>
            <version>${dep.hadoop.version}</version>
        </dependency>

        <dependency>
            <groupId>org.apache.hadoop</groupId>
            <artifactId>hadoop-client-runtime</artifactId>
            <version>${dep.hadoop.version}</version>
        </dependency>
    </dependencies>

    <build>
        <pluginManagement>
            <plugins>
                <plugin>
                    <artifactId>maven-dependency-plugin</artifactId>
                    <version>3.9.0</version>
                </plugin>

                <plugin>
                    <groupId>io.airlift</groupId>
                    <artifactId>airstyle-maven-plugin</artifactId>
                    <version>9</version>
                </plugin>
            </plugins>
        </pluginManagement>
    </build>
</project>
