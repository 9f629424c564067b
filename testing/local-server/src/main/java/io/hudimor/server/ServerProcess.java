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
package io.hudimor.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

import static io.hudimor.server.LocalServer.EXIT_WITH_INPUT_PROPERTY;
import static io.hudimor.server.LocalServer.PORT_PROPERTY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * A {@link LocalServer} in a child process, which does not outlive this one.
 */
final class ServerProcess
{
    private final Path scratch;
    private final Path log;
    private final Process process;
    private volatile boolean stopped;

    ServerProcess(Path directory, List<String> javaCommand, int port)
            throws IOException
    {
        scratch = Files.createTempDirectory("hudi-mor-sql");
        log = scratch.resolve("server.log");

        // Ctrl-C reaches every process of the terminal, and in the CLI it only means "cancel this query"
        List<String> command = new ArrayList<>(List.of("sh", "-c", "trap '' INT; exec \"$@\"", "sh", javaCommand.getFirst()));
        command.add("-D" + PORT_PROPERTY + "=" + port);
        command.add("-D" + EXIT_WITH_INPUT_PROPERTY + "=true");
        command.add("-Djava.io.tmpdir=" + scratch);
        command.addAll(javaCommand.subList(1, javaCommand.size()));
        process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /**
     * Waits for a moment, and returns whether the server has ended.
     */
    boolean awaitExit(long millis)
            throws InterruptedException
    {
        return process.waitFor(millis, MILLISECONDS);
    }

    boolean wasStopped()
    {
        return stopped;
    }

    synchronized String log()
            throws IOException
    {
        return stopped ? "" : new String(Files.readAllBytes(log), UTF_8);
    }

    // The server has nothing to save, and all its temporary files are in the scratch folder
    synchronized void stop()
    {
        stopped = true;
        process.destroyForcibly().onExit().join();
        try {
            Folders.delete(scratch);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
