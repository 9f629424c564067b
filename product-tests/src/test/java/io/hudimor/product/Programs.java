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

import com.google.common.collect.ImmutableList;
import io.hudimor.process.ChildProcess;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

import static io.hudimor.process.ChildProcess.jdkTool;

/**
 * Starts each program in a folder of its own, which keeps its log.
 */
final class Programs
{
    private Programs() {}

    static ChildProcess start(String name, List<String> command)
            throws IOException
    {
        Path folder = Checkout.runFolder(name);
        return ChildProcess.start(name, new ProcessBuilder(command).directory(folder.toFile()), folder.resolve("output.log"));
    }

    static ChildProcess java(String name, String... arguments)
            throws IOException
    {
        // These JVMs are too short-lived to earn back the optimizing compiler's time.
        return start(name, ImmutableList.<String>builder()
                .add(jdkTool("java"), "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + Checkout.runFolder(name))
                .add(arguments)
                .build());
    }
}
