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
package io.hudimor.product;

import io.hudimor.process.ChildProcess;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;

import static java.lang.Math.toIntExact;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

/**
 * Hudi's Java client, which writes local tables on request. It needs a process of its own, as its libraries clash with Trino's.
 */
final class WriterProcess
        implements AutoCloseable
{
    private static final int PATIENCE_MILLIS = toIntExact(Duration.ofMinutes(5).toMillis());

    private final Path folder = Checkout.runFolder("live-tables");
    private final ChildProcess process;
    private final Socket socket;
    private final PrintStream requests;
    private final BufferedReader answers;

    WriterProcess()
            throws IOException
    {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.ofLiteral(Loopback.HOST))) {
            listener.setSoTimeout(PATIENCE_MILLIS);
            process = Programs.java(
                    "live-writer",
                    "@" + Checkout.ROOT.resolve("testing/hudi-peer/jvm.config"),
                    "-Xmx1G",
                    "-cp",
                    Checkout.ROOT.resolve("testing/hudi-peer/target/classes") + ":" + Checkout.classPath("testing/hudi-peer"),
                    "io.hudimor.peer.live.LiveWriter",
                    folder.toString(),
                    String.valueOf(listener.getLocalPort()));
            socket = listener.accept();
        }
        socket.setSoTimeout(PATIENCE_MILLIS);
        requests = new PrintStream(socket.getOutputStream(), true, UTF_8);
        answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    }

    Path location(String table)
    {
        return folder.resolve(table);
    }

    String request(String command, String table, Collection<String> arguments)
            throws IOException, InterruptedException
    {
        requests.println(command + " " + table + arguments.stream().map(argument -> " " + argument).collect(joining()));
        String answer = answers.readLine();
        if (answer == null) {
            process.awaitSuccess();
            throw new IOException("The writer ended during " + command);
        }
        return answer;
    }

    @Override
    public void close()
            throws IOException
    {
        socket.close();
        process.kill();
    }
}
