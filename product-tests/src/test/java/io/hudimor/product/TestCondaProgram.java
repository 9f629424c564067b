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

import io.hudimor.product.CondaProgram.Machine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

import static io.hudimor.product.CondaProgram.SEAWEEDFS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * What happens on a machine where a server cannot be fetched.
 */
final class TestCondaProgram
{
    private final ByteArrayOutputStream console = new ByteArrayOutputStream();

    @TempDir
    private Path folder;

    @Test
    void testSkipsLoudly()
    {
        Machine machine = machine(false);
        assertThatThrownBy(() -> SEAWEEDFS.locate(machine)).isInstanceOf(TestAbortedException.class);
        assertThat(machine.skipReasons()).content().contains("weed is not on the PATH", "install micromamba");
        assertThat(console.toString(UTF_8)).startsWith("SKIPPING PRODUCT TESTS: weed");
    }

    @Test
    void testFailsWhenServersAreRequired()
            throws IOException
    {
        install("micromamba", "echo no network; exit 1");
        Machine machine = machine(true);
        assertThatThrownBy(() -> SEAWEEDFS.locate(machine)).isInstanceOf(IOException.class).hasMessageContainingAll("weed is not on the PATH", "no network");
        assertThat(machine.skipReasons()).doesNotExist();
    }

    @Test
    void testFallsBackOnThePath()
            throws Exception
    {
        Path weed = install("weed", "exit 0");
        assertThat(SEAWEEDFS.locate(machine(true))).isEqualTo(weed.toString());
    }

    private Machine machine(boolean serversRequired)
    {
        return new Machine(folder.toString(), folder.resolve("cache"), serversRequired, folder.resolve("reasons.txt"), new PrintStream(console, true, UTF_8));
    }

    private Path install(String program, String script)
            throws IOException
    {
        return Files.setPosixFilePermissions(Files.writeString(folder.resolve(program), "#!/bin/sh\n" + script + "\n"), PosixFilePermissions.fromString("rwx------"));
    }
}
