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
package io.hudimor.process;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

import static java.lang.Math.max;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * A program that writes to a log file, and does not outlive this process.
 */
public final class ChildProcess
        implements AutoCloseable
{
    // The pipe closes however this process ends, even by SIGKILL.
    private static final String DIE_WITH_INPUT = "exec 3<&0; (read -r line <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" </dev/null";
    // A program may have to be built or fetched first.
    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);
    private static final int LOG_LINES_SHOWN = 40;

    public interface Probe
    {
        boolean succeeds()
                throws IOException, InterruptedException;
    }

    private final String name;
    private final Path log;
    private final Process process;
    private final Thread shutdownHook = new Thread(this::terminate);

    private ChildProcess(String name, ProcessBuilder builder, Path log)
            throws IOException
    {
        this.name = requireNonNull(name, "name is null");
        this.log = requireNonNull(log, "log is null");
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        this.process = builder.start();
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /**
     * Starts a program that has no input. All that it prints goes to the log.
     */
    public static ChildProcess start(String name, ProcessBuilder builder, Path log)
            throws IOException
    {
        builder.command(Stream.concat(Stream.of("sh", "-c", DIE_WITH_INPUT, "sh"), builder.command().stream()).toList());
        return new ChildProcess(name, builder.redirectErrorStream(true).redirectOutput(log.toFile()), log);
    }

    /**
     * Starts a program to talk to with {@link #send} and {@link #lines}. Only its standard error goes to the log.
     */
    public static ChildProcess startPiped(String name, ProcessBuilder builder, Path log)
            throws IOException
    {
        return new ChildProcess(name, builder.redirectError(log.toFile()), log);
    }

    public static String jdkTool(String name)
    {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    public String name()
    {
        return name;
    }

    public ProcessHandle handle()
    {
        return process.toHandle();
    }

    public boolean isAlive()
    {
        return process.isAlive();
    }

    public void checkAlive()
            throws IOException
    {
        if (!isAlive()) {
            throw failure("died");
        }
    }

    public void send(String line)
            throws IOException
    {
        process.outputWriter(UTF_8).append(line).append('\n').flush();
    }

    /**
     * Returns the standard output of a piped program.
     */
    public BufferedReader lines()
    {
        return process.inputReader(UTF_8);
    }

    /**
     * Returns what follows the marker in the next line that has it.
     */
    public String receive(String marker)
            throws IOException
    {
        for (String line = lines().readLine(); line != null; line = lines().readLine()) {
            int start = line.indexOf(marker);
            if (start >= 0) {
                return line.substring(start + marker.length());
            }
        }
        throw failure("ended without an answer");
    }

    public void awaitReady(Probe ready)
            throws IOException, InterruptedException
    {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!ready.succeeds()) {
            if (process.waitFor(200, MILLISECONDS) || Instant.now().isAfter(deadline)) {
                throw failure("did not start");
            }
        }
    }

    public void awaitSuccess()
            throws IOException, InterruptedException
    {
        if (!process.waitFor(PATIENCE) || process.exitValue() != 0) {
            throw failure("failed");
        }
    }

    public int awaitExit()
    {
        return process.onExit().join().exitValue();
    }

    public String log()
            throws IOException
    {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    /**
     * Ends the program and its descendants as a crash would.
     */
    public void kill()
    {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    /**
     * Asks the program and its descendants to end, which lets a profiler write its file, and kills them if they do not.
     */
    @Override
    public void close()
    {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
        terminate();
        process.onExit().completeOnTimeout(process, TIME_TO_STOP.toMillis(), MILLISECONDS).join();
        kill();
    }

    private void terminate()
    {
        process.descendants().forEach(ProcessHandle::destroy);
        // Process.destroy would also close the pipe, and so kill the program at once.
        process.toHandle().destroy();
    }

    private IOException failure(String what)
            throws IOException
    {
        kill();
        List<String> lines = log().lines().toList();
        return new IOException("%s %s. The end of %s:%n%s".formatted(name, what, log, String.join("\n", lines.subList(max(0, lines.size() - LOG_LINES_SHOWN), lines.size()))));
    }
}
