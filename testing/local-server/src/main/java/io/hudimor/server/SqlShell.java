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
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.hudimor.server.LocalServer.READY_MESSAGE;
import static java.lang.Integer.parseInt;
import static java.util.function.Predicate.not;

/**
 * Runs the Trino CLI against a server that lives as long as it does. The arguments are the server's folder,
 * its port (zero for any), the number of words in its command, those words, and then the options of the CLI.
 */
public final class SqlShell
{
    private static final int POLL_MILLIS = 100;
    private static final int POLLS_PER_DOT = 10;
    private static final int REPORTED_LINES = 30;
    private static final Pattern COLOR_CODE = Pattern.compile("\\e\\[[0-9;]*m");

    private SqlShell() {}

    public static void main(String[] arguments)
            throws IOException, InterruptedException, ReflectiveOperationException
    {
        int requestedPort = parseInt(arguments[1]);
        // The server itself reports a requested port that is taken
        int port = requestedPort == 0 ? LoopbackPort.checkFree(0) : requestedPort;
        int commandLength = parseInt(arguments[2]);
        List<String> words = List.of(arguments).subList(3, arguments.length);

        ServerProcess server = new ServerProcess(Path.of(arguments[0]), words.subList(0, commandLength), port);
        Runtime.getRuntime().addShutdownHook(new Thread(server::stop));
        if (!awaitReady(server)) {
            if (!server.wasStopped()) {
                System.err.println("sql: Trino did not start");
                failureLines(server.log()).forEach(System.err::println);
                System.exit(1);
            }
            return;
        }

        String[] options = Stream.concat(Stream.of("--server=http://127.0.0.1:" + port), words.stream().skip(commandLength)).toArray(String[]::new);
        // By name, as the CLI's jar bundles libraries that clash with the server's at compile time
        Class.forName("io.trino.cli.Trino").getMethod("main", String[].class).invoke(null, (Object) options);
    }

    private static boolean awaitReady(ServerProcess server)
            throws IOException, InterruptedException
    {
        System.err.print("sql: starting Trino ");
        try {
            for (int poll = 0; !server.awaitExit(POLL_MILLIS); poll++) {
                if (server.log().contains(READY_MESSAGE)) {
                    return true;
                }
                if (poll % POLLS_PER_DOT == 0) {
                    System.err.print('.');
                }
            }
            return false;
        }
        finally {
            System.err.println();
        }
    }

    /**
     * The part of a server's log that says why it ended, without stack frames.
     */
    static List<String> failureLines(String log)
    {
        List<String> lines = COLOR_CODE.matcher(log).replaceAll("").lines()
                .filter(not(line -> line.isBlank() || line.matches("\\s+(at |\\.\\.\\. ).*") || line.contains("\tINFO\t") || line.startsWith("WARNING: ")))
                .toList();
        List<String> fromError = lines.stream().dropWhile(not(line -> line.contains("\tERROR\t"))).toList();
        return (fromError.isEmpty() ? lines : fromError).stream().limit(REPORTED_LINES).toList();
    }
}
