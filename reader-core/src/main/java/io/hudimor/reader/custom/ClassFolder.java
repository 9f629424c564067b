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
package io.hudimor.reader.custom;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A folder of a user's jars and their Hudi jars. Its classes see the JDK and the connector's adapters, and nothing else of the server.
 */
final class ClassFolder
{
    private final Path folder;
    private final URLClassLoader loader;

    ClassFolder(Path folder, Path adapters)
    {
        this.folder = folder;
        URL[] jars = Stream.concat(jars(adapters).stream(), jars(folder).stream()).toArray(URL[]::new);
        this.loader = new URLClassLoader("hudi-merge-classes", jars, ClassLoader.getPlatformClassLoader());
    }

    /**
     * Says whether the folder's Hudi jars are of a release that has an adapter, and that merges as the table's writer does.
     */
    boolean hasRelease(boolean isHudi0)
    {
        if (isHudi0) {
            return has("org.apache.hudi.common.model.HoodieRecordMerger") && !has("org.apache.hudi.common.config.RecordMergeMode");
        }
        return has("org.apache.hudi.common.schema.HoodieSchema");
    }

    boolean has(String className)
    {
        return loader.findResource(className.replace('.', '/') + ".class") != null;
    }

    /**
     * Says whether a class implements one of Hudi's interfaces. None of its code runs, as a table's properties can name any class.
     */
    boolean implementsInterface(String className, String interfaceName)
            throws ClassNotFoundException
    {
        return loader.loadClass(interfaceName).isAssignableFrom(loader.loadClass(className));
    }

    ClassLoader loader()
    {
        return loader;
    }

    void close()
    {
        try {
            loader.close();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString()
    {
        return folder.toString();
    }

    private static List<URL> jars(Path folder)
    {
        try (Stream<Path> files = Files.list(folder)) {
            List<URL> jars = new ArrayList<>();
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
                jars.add(jar.toUri().toURL());
            }
            return jars;
        }
        catch (IOException e) {
            throw new UncheckedIOException("Cannot list the jars in " + folder, e);
        }
    }
}
