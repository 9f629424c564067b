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
package io.hudimor.peer.trino;

import com.google.common.collect.ImmutableMap;
import io.hudimor.process.ChildProcess;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

import static java.util.Objects.requireNonNull;

/**
 * A {@code bin/server} process on a free port. The system property {@code server.command} gives the script's path.
 */
public final class LocalServer
        implements AutoCloseable
{
    private final ChildProcess process;
    private final TrinoClient client;

    private LocalServer(ChildProcess process, TrinoClient client)
    {
        this.process = requireNonNull(process, "process is null");
        this.client = requireNonNull(client, "client is null");
    }

    public static LocalServer start(Path warehouse, String heap)
            throws IOException, InterruptedException
    {
        int port = freePort();
        Path log = Files.createTempFile("trino-server", ".log");
        System.out.printf("Starting a server with a %s heap on port %s, logging to %s%n", heap, port, log);
        String command = requireNonNull(System.getProperty("server.command"), "server.command is not set");
        ProcessBuilder builder = new ProcessBuilder(command, "--warehouse", warehouse.toAbsolutePath().toString(), "--port", String.valueOf(port), "--heap", heap);
        LocalServer server = new LocalServer(ChildProcess.start("The server", builder, log), new TrinoClient(port));
        server.process.awaitReady(server::isReady);
        return server;
    }

    public TrinoClient client()
    {
        return client;
    }

    public ProcessHandle process()
    {
        return process.handle();
    }

    @Override
    public void close()
    {
        process.close();
    }

    private boolean isReady()
    {
        try {
            // The driver would retry a refused connection for minutes, even after the process has ended
            new Socket(InetAddress.getLoopbackAddress(), client.port()).close();
            client.query("SELECT count(*) FROM system.runtime.nodes", ImmutableMap.of());
            return true;
        }
        catch (IOException | SQLException _) {
            return false;
        }
    }

    private static int freePort()
            throws IOException
    {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
