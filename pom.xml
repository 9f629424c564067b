<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
    <modelVersion>4.0.0</modelVersion>

    <groupId>io.hudimor</groupId>
    <artifactId>hudi-mor-root</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <packaging>pom</packaging>

    <description>A Trino connector for Apache Hudi merge-on-read tables</description>

    <licenses>
        <license>
            <name>Apache-2.0</name>
            <url>https://www.apache.org/licenses/LICENSE-2.0</url>
        </license>
    </licenses>

    <modules>
        <module>reader-core</module>
        <module>trino-hudi-mor</module>
        <module>trino-hudi-mor-hdfs</module>
        <module>trino-hudi-mor-merge-classes</module>
        <module>trino-hudi-mor-merge-classes/hudi0</module>
        <module>trino-hudi-mor-merge-classes/hudi1</module>
        <module>testing/child-process</module>
        <module>testing/corpus</module>
        <module>testing/flink-planner-check</module>
        <module>testing/hudi-peer</module>
        <module>testing/local-server</module>
        <module>benchmark/macro</module>
        <module>benchmark/micro</module>
        <module>product-tests/servers</module>
        <module>product-tests</module>
    </modules>

    <properties>
        <maven.compiler.release>25</maven.compiler.release>
        <maven.compiler.parameters>true</maven.compiler.parameters>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>

        <dep.junit.version>5.13.4</dep.junit.version>
        <dep.rocksdb.version>11.8.1</dep.rocksdb.version>
        <dep.trino.version>483</dep.trino.version>

        <test.heap>3g</test.heap>
    </properties>

    <dependencyManagement>
        <dependencies>
            <dependency>
                <!-- before trino-root, so that this version wins -->
                <groupId>org.junit</groupId>
                <artifactId>junit-bom</artifactId>
                <version>${dep.junit.version}</version>
                <type>pom</type>
                <scope>import</scope>
            </dependency>

            <dependency>
                <groupId>io.trino</groupId>
                <artifactId>trino-root</artifactId>
                <version>${dep.trino.version}</version>
                <type>pom</type>
                <scope>import</scope>
            </dependency>

            <dependency>
                <groupId>io.hudimor</groupId>
                <artifactId>child-process</artifactId>
                <version>${project.version}</version>
            </dependency>

            <dependency>
                <groupId>io.hudimor</groupId>
                <artifactId>reader-core</artifactId>
                <version>${project.version}</version>
            </dependency>

            <dependency>
                <groupId>org.jspecify</groupId>
                <artifactId>jspecify</artifactId>
                <version>1.0.0</version>
            </dependency>

            <dependency>
                <!-- Alluxio, behind Trino's file cache, asks for a much older one -->
                <groupId>org.rocksdb</groupId>
                <artifactId>rocksdbjni</artifactId>
                <version>${dep.rocksdb.version}</version>
            </dependency>
        </dependencies>
    </dependencyManagement>

    <build>
        <pluginManagement>
            <plugins>
                <plugin>
                    <artifactId>maven-assembly-plugin</artifactId>
                    <version>3.7.1</version>
                    <configuration>
                        <attach>false</attach>
                        <recompressZippedFiles>false</recompressZippedFiles>
                    </configuration>
                </plugin>

                <plugin>
                    <artifactId>maven-checkstyle-plugin</artifactId>
                    <version>3.6.0</version>
                    <configuration>
                        <configLocation>${maven.multiModuleProjectDirectory}/src/checkstyle/checks.xml</configLocation>
                        <includeTestSourceDirectory>true</includeTestSourceDirectory>
                        <includeResources>false</includeResources>
                        <includeTestResources>false</includeTestResources>
                    </configuration>
                    <dependencies>
                        <dependency>
                            <groupId>com.puppycrawl.tools</groupId>
                            <artifactId>checkstyle</artifactId>
                            <version>13.8.0</version>
                        </dependency>
                    </dependencies>
                </plugin>

                <plugin>
                    <artifactId>maven-clean-plugin</artifactId>
                    <version>3.5.0</version>
                </plugin>

                <plugin>
                    <artifactId>maven-compiler-plugin</artifactId>
                    <version>3.15.0</version>
                </plugin>

                <plugin>
                    <artifactId>maven-dependency-plugin</artifactId>
                    <version>3.9.0</version>
                </plugin>

                <plugin>
                    <artifactId>maven-enforcer-plugin</artifactId>
                    <version>3.6.3</version>
                </plugin>

                <plugin>
                    <artifactId>maven-jar-plugin</artifactId>
                    <version>3.5.0</version>
                </plugin>

                <plugin>
                    <artifactId>maven-resources-plugin</artifactId>
                    <version>3.5.0</version>
                </plugin>

                <plugin>
                    <artifactId>maven-surefire-plugin</artifactId>
                    <version>3.5.6</version>
                    <configuration>
                        <argLine>-Xmx${test.heap} -XX:+ExitOnOutOfMemoryError -XX:-OmitStackTraceInFastThrow
                            --add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
                            <!-- a zone with an odd history, so that code which leans on the default zone fails -->
                            -Duser.timezone=America/Bahia_Banderas</argLine>
                        <systemPropertyVariables>
                            <airlift.quiet>true</airlift.quiet>
                            <hudimor.corpus>${maven.multiModuleProjectDirectory}/testing/corpus</hudimor.corpus>
                        </systemPropertyVariables>
                        <environmentVariables>
                            <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
                        </environmentVariables>
                    </configuration>
                </plugin>

                <plugin>
                    <groupId>io.airlift</groupId>
                    <artifactId>airstyle-maven-plugin</artifactId>
                    <version>9</version>
                </plugin>
            </plugins>
        </pluginManagement>

        <plugins>
            <plugin>
                <artifactId>maven-enforcer-plugin</artifactId>
                <executions>
                    <execution>
                        <id>java-version</id>
                        <goals>
                            <goal>enforce</goal>
                        </goals>
                        <configuration>
                            <rules>
                                <requireJavaVersion>
                                    <version>[25,)</version>
                                    <message>Maven must run on JDK 25: set JAVA_HOME, or use bin/test, which finds it</message>
                                </requireJavaVersion>
                            </rules>
                        </configuration>
                    </execution>
                </executions>
            </plugin>
        </plugins>
    </build>

    <profiles>
        <profile>
            <id>checks</id>
            <activation>
                <property>
                    <name>!skipChecks</name>
                </property>
            </activation>
            <build>
                <plugins>
                    <plugin>
                        <groupId>io.airlift</groupId>
                        <artifactId>airstyle-maven-plugin</artifactId>
                        <executions>
                            <execution>
                                <goals>
                                    <goal>check</goal>
                                </goals>
                                <phase>verify</phase>
                            </execution>
                        </executions>
                    </plugin>

                    <plugin>
                        <artifactId>maven-checkstyle-plugin</artifactId>
                        <executions>
                            <execution>
                                <goals>
                                    <goal>check</goal>
                                </goals>
                                <phase>verify</phase>
                            </execution>
                        </executions>
                    </plugin>

                    <plugin>
                        <artifactId>maven-clean-plugin</artifactId>
                        <executions>
                            <execution>
                                <!-- classes left by a build without checks would count as up to date, and escape Error Prone -->
                                <id>drop-unchecked-classes</id>
                                <goals>
                                    <goal>clean</goal>
                                </goals>
                                <phase>initialize</phase>
                                <configuration>
                                    <excludeDefaultDirectories>true</excludeDefaultDirectories>
                                    <filesets>
                                        <fileset>
                                            <directory>${project.build.outputDirectory}</directory>
                                        </fileset>
                                    </filesets>
                                </configuration>
                            </execution>
                        </executions>
                    </plugin>

                    <plugin>
                        <artifactId>maven-compiler-plugin</artifactId>
                        <executions>
                            <execution>
                                <id>default-compile</id>
                                <configuration>
                                    <compilerArgs>
                                        <arg>-XDcompilePolicy=simple</arg>
                                        <arg>--should-stop=ifError=FLOW</arg>
                                        <!-- a warning is either worth failing the build, and listed here, or off -->
                                        <arg>-Xplugin:ErrorProne
                                            -XepDisableAllWarnings
                                            -Xep:AmbiguousMethodReference:ERROR
                                            -Xep:ArgumentSelectionDefectChecker:ERROR
                                            -Xep:BadInstanceof:ERROR
                                            -Xep:BigDecimalEquals:ERROR
                                            -Xep:BoxedPrimitiveEquality:ERROR
                                            -Xep:ByteBufferBackingArray:ERROR
                                            -Xep:CatchAndPrintStackTrace:ERROR
                                            -Xep:ClassCanBeStatic:ERROR
                                            -Xep:DefaultCharset:ERROR
                                            -Xep:EqualsIncompatibleType:ERROR
                                            -Xep:FallThrough:ERROR
                                            -Xep:Finally:ERROR
                                            -Xep:FloatCast:ERROR
                                            -Xep:InconsistentHashCode:ERROR
                                            -Xep:IntLongMath:ERROR
                                            -Xep:JavaTimeDefaultTimeZone:ERROR
                                            -Xep:MissingCasesInEnumSwitch:ERROR
                                            -Xep:MissingOverride:ERROR
                                            -Xep:ModifiedButNotUsed:ERROR
                                            -Xep:NarrowCalculation:ERROR
                                            -Xep:NarrowingCompoundAssignment:ERROR
                                            -Xep:NonAtomicVolatileUpdate:ERROR
                                            -Xep:NullAway:ERROR
                                            -Xep:OptionalNotPresent:ERROR
                                            -Xep:OrphanedFormatString:ERROR
                                            -Xep:ShortCircuitBoolean:ERROR
                                            -Xep:StreamResourceLeak:ERROR
                                            -Xep:StringCaseLocaleUsage:ERROR
                                            -Xep:UnusedMethod:ERROR
                                            -Xep:UnusedNestedClass:ERROR
                                            -Xep:UnusedVariable:ERROR
                                            -Xep:WaitNotInLoop:ERROR
                                            -XepOpt:NullAway:AnnotatedPackages=io.hudimor</arg>
                                    </compilerArgs>
                                    <annotationProcessorPaths>
                                        <path>
                                            <groupId>com.google.errorprone</groupId>
                                            <artifactId>error_prone_core</artifactId>
                                            <version>2.50.0</version>
                                        </path>
                                        <path>
                                            <groupId>com.uber.nullaway</groupId>
                                            <artifactId>nullaway</artifactId>
                                            <version>0.14.4</version>
                                        </path>
                                    </annotationProcessorPaths>
                                </configuration>
                            </execution>
                        </executions>
                    </plugin>
                </plugins>
            </build>
        </profile>
    </profiles>
</project>
