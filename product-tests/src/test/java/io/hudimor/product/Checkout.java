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

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

import static com.google.common.io.MoreFiles.deleteRecursively;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.util.Objects.requireNonNull;

/**
 * Where the build left what these tests run.
 */
final class Checkout
{
    static final Path ROOT = Path.of(requireNonNull(System.getProperty("hudimor.root"), "hudimor.root is not set"));
    static final Path SERVER_CONFIGURATION = ROOT.resolve("product-tests/servers/conf");
    // Kept after a run, for the servers' logs
    private static final Path RUN = emptied(ROOT.resolve("product-tests/target/run"));

    private Checkout() {}

    static Path runFolder(String name)
            throws IOException
    {
        return Files.createDirectories(RUN.resolve(name));
    }

    static Path zip(String module)
    {
        return ROOT.resolve("%s/target/%s-%s.zip".formatted(module, module, System.getProperty("hudimor.version")));
    }

    static String classPath(String module)
            throws IOException
    {
        return Files.readString(ROOT.resolve(module).resolve("target/classpath")).strip();
    }

    private static Path emptied(Path folder)
    {
        try {
            if (Files.exists(folder)) {
                deleteRecursively(folder, ALLOW_INSECURE);
            }
            return folder;
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
