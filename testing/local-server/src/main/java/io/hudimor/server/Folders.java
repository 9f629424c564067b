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
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

import static java.util.Comparator.reverseOrder;

// The client's class path has no Guava
final class Folders
{
    private Folders() {}

    static void delete(Path folder)
            throws IOException
    {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        }
    }
}
