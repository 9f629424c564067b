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
package io.hudimor.plugin;

import io.hudimor.reader.testing.CorpusFiles;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.function.UnaryOperator;

import static com.google.common.io.MoreFiles.deleteRecursively;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static io.hudimor.plugin.SharedTrino.nameOf;
import static io.hudimor.plugin.SharedTrino.scratchCopy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A private copy of a corpus table, to damage or change.
 */
record ScratchTable(Path folder)
{
    static final String PROPERTIES = ".hoodie/hoodie.properties";

    static ScratchTable of(String corpusTable)
    {
        return new ScratchTable(scratchCopy(corpusTable));
    }

    String name()
    {
        return nameOf(folder);
    }

    /**
     * The files that match a glob, sorted.
     */
    List<Path> files(String glob)
    {
        PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + glob);
        List<Path> files = CorpusFiles.filesUnder(folder).stream().filter(file -> matcher.matches(folder.relativize(file))).toList();
        assertThat(files).as(glob).isNotEmpty();
        return files;
    }

    /**
     * Changes the first file that matches.
     */
    void edit(String glob, UnaryOperator<byte[]> change)
            throws IOException
    {
        Path file = files(glob).getFirst();
        Files.write(file, change.apply(Files.readAllBytes(file)));
    }

    void editProperties(UnaryOperator<String> change)
            throws IOException
    {
        edit(PROPERTIES, bytes -> change.apply(new String(bytes, UTF_8)).getBytes(UTF_8));
    }

    void setProperties(String... lines)
            throws IOException
    {
        editProperties(text -> text + "\n" + String.join("\n", lines));
    }

    void delete(String path)
            throws IOException
    {
        deleteRecursively(folder.resolve(path), ALLOW_INSECURE);
    }
}
