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
package io.hudimor.peer.bench;

import com.google.common.collect.ImmutableList;
import io.hudimor.peer.trino.ProcessOwner;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A process that ends with this one, with its descendants. What it writes to standard error is passed on.
 */
final class ChildProcess
        implements AutoCloseable
{
    private static final Path ROOT = Path.of(System.getProperty("project.root", "."));

    private final String name;
    private final Process process;
    private final ProcessOwner owner;

    private ChildProcess(String name, ProcessBuilder builder)
            throws IOException
    {
        this.name = name;
        this.process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        this.owner = new ProcessOwner(process);
    }

    /**
     * Runs a class of {@code corpus/writer}.
     */
    static ChildProcess spark(String hudiRelease, String... classAndArguments)
            throws IOException
    {
        ProcessBuilder builder = new ProcessBuilder(ROOT.resolve("corpus/writer/run").toString(), "spark", hudiRelease);
        builder.command().addAll(ImmutableList.copyOf(classAndArguments));
        builder.environment().putIfAbsent("CORPUS_JVM", "-Xmx12g -XX:+UseParallelGC");
        return new ChildProcess("Spark", builder);
    }

    static ChildProcess peer(Class<?> main)
            throws IOException
    {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ChildProcess(main.getSimpleName(), new ProcessBuilder(java, "@" + ROOT.resolve("hudi-peer/jvm.config"), "-Xmx4G", "-cp", System.getProperty("java.class.path"), main.getName()));
    }

    void send(String line)
            throws IOException
    {
        process.outputWriter(UTF_8).append(line).append('\n').flush();
    }

    /**
     * Returns the rest of the next line that starts with the prefix.
     */
    String receive(String prefix)
            throws IOException
    {
        BufferedReader output = process.inputReader(UTF_8);
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            int start = line.indexOf(prefix);
            if (start >= 0) {
                return line.substring(start + prefix.length());
            }
        }
        throw new IOException(name + " ended without an answer");
    }

    void awaitSuccess()
            throws IOException, InterruptedException
    {
        process.getInputStream().transferTo(System.out);
        if (process.waitFor() != 0) {
            throw new IOException(name + " failed");
        }
    }

    @Override
    public void close()
    {
        owner.close();
    }
}
