/*
 * Licensed under the Apache License, Version 2.0 (the "License");
 * you may not use this file except in compliance with the License.
 * You may obtain a copy of the License at
 *
 *     http://www.apache.org/licenses/LICENSE-2.0
 *
 * Unless required by applicable law or agreed to in writing, software
 * distributed under the License is distributed on an "AS IS" BASIS,
 * WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
 * See the License for the specific language governing permissions and
 * limitations under the License.
 */
package io.hudimor.benchmark.scan;

import com.google.common.collect.ImmutableList;
import io.hudimor.process.ChildProcess;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static io.hudimor.process.ChildProcess.jdkTool;

/**
 * Starts Hudi's writers and readers, each in a process of its own.
 */
final class HudiPrograms
{
    private static final Path TESTING = Path.of(System.getProperty("project.root", "."), "testing");

    private HudiPrograms() {}

    /**
     * Runs a class of {@code testing/corpus/writer}.
     */
    static ChildProcess corpusWriter(String engine, String hudiRelease, String... classAndArguments)
            throws IOException
    {
        ProcessBuilder builder = new ProcessBuilder(TESTING.resolve("corpus/writer/run").toString(), engine, hudiRelease);
        builder.command().addAll(ImmutableList.copyOf(classAndArguments));
        builder.environment().putIfAbsent("CORPUS_JVM", "-Xmx12g -XX:+UseParallelGC");
        return start(engine, builder);
    }

    /**
     * Writes a table by the statements of a scenario.
     */
    static void runScenario(BenchTable table, String engine, String hudiRelease, String mainClass, List<String> statements)
            throws IOException, InterruptedException
    {
        Path folder = Files.createTempDirectory("scenario");
        Path scenario = Files.writeString(folder.resolve(table.name() + ".sql"), String.join(";\n", statements) + ";\n");
        try (ChildProcess writer = corpusWriter(engine, hudiRelease, mainClass, "write", table.warehouse().resolve(BenchTable.SCHEMA_NAME).toString(), scenario.toString())) {
            writer.lines().lines().forEach(System.out::println);
            writer.awaitSuccess();
        }
        finally {
            Files.delete(scenario);
            Files.delete(folder);
        }
    }

    static ChildProcess java(Class<?> main)
            throws IOException
    {
        String flags = "@" + TESTING.resolve("hudi-peer/jvm.config");
        return start(main.getSimpleName(), new ProcessBuilder(jdkTool("java"), flags, "-Xmx4G", "-cp", System.getProperty("java.class.path"), main.getName()));
    }

    private static ChildProcess start(String name, ProcessBuilder builder)
            throws IOException
    {
        return ChildProcess.startPiped(name, builder, Files.createTempFile(name, ".log"));
    }
}
