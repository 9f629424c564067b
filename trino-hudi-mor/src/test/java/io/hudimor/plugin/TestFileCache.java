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

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestFileCache
{
    private static final CorpusTable TABLE = CorpusTable.named("v6_appended_log");
    private static final String FIRST_UPDATE = "20261225040427569";
    private static final Path CACHE = CorpusFiles.temporaryFolder();
    private static final SqlClient SQL = SharedTrino.newUnwatchedCatalog(ImmutableMap.of(
            "hudi.warehouse", "local://" + SharedTrino.WAREHOUSE,
            "fs.local.enabled", "true",
            "local.location", "/",
            "fs.cache.enabled", "true",
            "fs.cache.directories", CACHE.toString(),
            "fs.cache.max-sizes", "100MB"));

    /**
     * Winds the table back to its first update, and then replays what Hudi appended. The log's time stays, as it does on HDFS until the file is closed.
     */
    @Test
    void testLogThatGrows()
            throws IOException
    {
        Path table = SharedTrino.scratchCopy(TABLE.name());
        Path log = getOnlyElement(CorpusFiles.filesUnder(table).stream().filter(file -> file.toString().contains(".log.")).toList());
        byte[] wholeLog = Files.readAllBytes(log);
        Map<Path, byte[]> laterInstants = new HashMap<>();
        for (Path file : CorpusFiles.filesUnder(table.resolve(".hoodie"))) {
            String name = file.getFileName().toString();
            if (name.matches("\\d{17}\\..*") && name.substring(0, FIRST_UPDATE.length()).compareTo(FIRST_UPDATE) > 0) {
                laterInstants.put(file, Files.readAllBytes(file));
                Files.delete(file);
            }
        }
        overwrite(log, Arrays.copyOf(wholeLog, new String(wholeLog, ISO_8859_1).indexOf("#HUDI#", 1)));
        assertThat(SQL.query("SELECT word FROM " + SharedTrino.nameOf(table)).lines()).containsExactlyInAnyOrder("uno", "two", "three", "four");
        assertThat(CorpusFiles.filesUnder(CACHE)).isNotEmpty();

        overwrite(log, wholeLog);
        for (Map.Entry<Path, byte[]> instant : laterInstants.entrySet()) {
            Files.write(instant.getKey(), instant.getValue());
        }
        TABLE.snapshot().assertReturnedBy(SQL, SharedTrino.nameOf(table));
    }

    @Test
    void testPropertiesRewrittenInPlace()
            throws IOException
    {
        Path table = SharedTrino.scratchCopy(TABLE.name());
        TABLE.snapshot().assertReturnedBy(SQL, SharedTrino.nameOf(table));

        Path properties = table.resolve(".hoodie/hoodie.properties");
        overwrite(properties, Files.readString(properties).replace("hoodie.table.version=6", "hoodie.table.version=7").getBytes(UTF_8));
        assertThatThrownBy(() -> SQL.query("TABLE " + SharedTrino.nameOf(table))).hasMessageContaining("table version 7");
    }

    private static void overwrite(Path file, byte[] content)
            throws IOException
    {
        FileTime time = Files.getLastModifiedTime(file);
        Files.write(file, content);
        Files.setLastModifiedTime(file, time);
    }
}
