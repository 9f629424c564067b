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

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;

import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assumptions.abort;

/**
 * A server that Maven cannot supply. It is fetched from conda-forge once, or else taken from the path.
 */
enum CondaProgram
{
    SEAWEEDFS("weed", "seaweedfs=4.18"),
    MOTO("moto_server", "moto=5");

    private final String executable;
    private final String specification;

    CondaProgram(String executable, String specification)
    {
        this.executable = executable;
        this.specification = specification;
    }

    /**
     * @param searchPath folders of programs, as in {@code PATH}
     * @param skipReasons the file that bin/test repeats after Maven's last line
     */
    record Machine(String searchPath, Path cache, boolean serversRequired, Path skipReasons, PrintStream console)
    {
        static Machine current()
                throws IOException
        {
            return new Machine(
                    nullToEmpty(System.getenv("PATH")),
                    Path.of(requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache")),
                    Boolean.getBoolean("hudimor.require-servers"),
                    Checkout.runFolder("skipped").resolve("reasons.txt"),
                    System.err);
        }

        Optional<Path> find(String program)
        {
            return Splitter.on(File.pathSeparator).splitToStream(searchPath)
                    .map(folder -> Path.of(folder, program).toAbsolutePath())
                    .filter(Files::isExecutable)
                    .findFirst();
        }
    }

    /**
     * Skips the calling test if the program cannot be had, unless servers are required.
     */
    String locate()
            throws IOException, InterruptedException
    {
        return locate(Machine.current());
    }

    String locate(Machine machine)
            throws IOException, InterruptedException
    {
        try {
            return fetch(machine).toString();
        }
        catch (IOException e) {
            Optional<Path> installed = machine.find(executable);
            if (installed.isPresent()) {
                return installed.orElseThrow().toString();
            }
            String reason = "%s is not on the PATH, and %s could not be fetched: %s".formatted(executable, specification, e.getMessage());
            if (machine.serversRequired()) {
                throw new IOException(reason, e);
            }
            Files.writeString(machine.skipReasons(), reason + "\n", CREATE, APPEND);
            machine.console().println("SKIPPING PRODUCT TESTS: " + reason);
            return abort(reason);
        }
    }

    private Path fetch(Machine machine)
            throws IOException, InterruptedException
    {
        Path prefix = machine.cache().resolve("trino-hudi-mor", specification.replace('=', '-'));
        Path finished = prefix.resolve(".finished");
        if (!Files.exists(finished)) {
            Path installer = Stream.of("micromamba", "mamba", "conda")
                    .flatMap(name -> machine.find(name).stream())
                    .findFirst()
                    .orElseThrow(() -> new IOException("install micromamba, mamba or conda"));
            List<String> command = ImmutableList.of(
                    installer.toString(), "create", "--yes", "--prefix", prefix.toString(), "--override-channels", "--channel", "conda-forge", specification);
            Programs.start("fetch-" + executable, command).awaitSuccess();
            Files.createFile(finished);
        }
        return prefix.resolve("bin", executable);
    }
}
