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

import io.trino.server.Server;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

import static io.airlift.configuration.ConfigurationLoader.loadProperties;
import static java.lang.Integer.parseInt;

/**
 * Runs Trino as configured in {@code etc/}. The arguments are the warehouse folder, then {@code key=value} properties of its catalog.
 */
public final class LocalServer
{
    static final String PORT_PROPERTY = "http-server.http.port";
    static final String EXIT_WITH_INPUT_PROPERTY = "hudimor.exit-with-input";
    static final String READY_MESSAGE = "Trino is ready at ";

    private static final String TRINO_VERSION = "483";
    private static final int EXIT_BAD_SETUP = 2;

    private LocalServer() {}

    public static void main(String[] arguments)
            throws IOException
    {
        if (Boolean.getBoolean(EXIT_WITH_INPUT_PROPERTY)) {
            Thread.ofPlatform().daemon().name("owner-watch").start(LocalServer::exitAtEndOfInput);
        }

        Path catalogs = Files.createTempDirectory("hudi-mor-catalogs");
        catalogs.toFile().deleteOnExit();
        int port;
        try {
            port = LoopbackPort.checkFree(parseInt(loadProperties().getOrDefault(PORT_PROPERTY, "8080")));
            Properties overrides = Catalogs.overrides(arguments[0], List.of(arguments).subList(1, arguments.length));
            Catalogs.copy(Path.of("etc", "catalog"), catalogs, overrides).forEach(file -> file.toFile().deleteOnExit());
        }
        catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(EXIT_BAD_SETUP);
            return;
        }

        String address = "http://127.0.0.1:" + port;
        System.setProperty(PORT_PROPERTY, String.valueOf(port));
        System.setProperty("discovery.uri", address);
        System.setProperty("catalog.config-dir", catalogs.toString());
        new Server().start(TRINO_VERSION);

        // Trino has read the catalogs, and a killed server could not remove them later
        Folders.delete(catalogs);
        System.out.println(READY_MESSAGE + address);
    }

    // The pipe closes however its owner ends, even by SIGKILL
    private static void exitAtEndOfInput()
    {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        }
        catch (IOException _) {
            // a broken pipe says the same as a closed one
        }
        Runtime.getRuntime().halt(0);
    }
}
