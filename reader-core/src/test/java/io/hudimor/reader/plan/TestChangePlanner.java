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
package io.hudimor.reader.plan;

import io.airlift.units.DataSize;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.SliceChange;
import io.hudimor.reader.slice.SliceChange.Version;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.ImmutableFileCache;
import io.hudimor.reader.timeline.InstantRange;
import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * On a handmade timeline of one file group, whose files are never opened.
 */
final class TestChangePlanner
{
    private static final Location TABLE = Location.of("memory:///table");

    private final MemoryFileSystem fileSystem = new MemoryFileSystem();

    @Test
    void testWriteThatStraddlesTwoCompactions()
            throws IOException
    {
        commit(100, 101, "INSERT", base(100));
        commit(110, 111, "UPSERT", log(110));
        commit(120, 161, "UPSERT", log(120));
        commit(130, 131, "COMPACT", base(130));
        commit(140, 141, "UPSERT", log(140));
        commit(150, 151, "COMPACT", base(150));
        commit(155, 156, "UPSERT", log(155));
        commit(170, 171, "UPSERT", log(170));
        commit(180, 181, "COMPACT", base(180));
        commit(190, 191, "UPSERT", log(190));

        assertThat(changes()).extracting(change -> instants(change.before()) + " > " + instants(change.after())).containsExactly(
                " > 100",
                "100 > 100 110",
                "130 > 130 140",
                "150 > 150 155",
                "150 155 > 150 120 155",
                "150 120 155 > 150 120 155 170",
                "180 > 180 190");
    }

    /**
     * Takes minutes if each version is built from the group's whole past.
     */
    @Test
    @Timeout(30)
    void testLongHistory()
            throws IOException
    {
        for (int time = 100_000; time < 120_000; time++) {
            commit(time, time, time % 10 == 0 ? "COMPACT" : "UPSERT", time % 10 == 0 ? base(time) : log(time));
        }
        List<SliceChange> changes = changes();
        assertThat(changes).hasSize(18_000);
        SliceChange last = changes.getLast();
        assertThat(last.after().orElseThrow().visible().completed()).hasSize(10);
        assertThat(last.after().orElseThrow().slice().logs()).hasSize(9).first().isSameAs(last.before().orElseThrow().slice().logs().getFirst());
    }

    private List<SliceChange> changes()
            throws IOException
    {
        write(".hoodie/hoodie.properties", "hoodie.table.name=table\nhoodie.table.version=9\nhoodie.table.type=MERGE_ON_READ");
        HudiTable table = new TableLoader(new ImmutableFileCache(DataSize.of(64, MEGABYTE)), directExecutor()).load(new Storage(fileSystem), TABLE).orElseThrow();
        return new ChangePlanner(table.writes(new InstantRange("0", Optional.empty()))).tasks(_ -> true).stream().flatMap(task -> task.get().stream()).toList();
    }

    private void commit(int time, int completion, String operation, String file)
            throws IOException
    {
        write("p/" + file, "x");
        write(".hoodie/timeline/%s_%s.deltacommit".formatted(time, completion),
                "{\"operationType\":\"%s\",\"partitionToWriteStats\":{\"p\":[{\"path\":\"p/%s\",\"fileSizeInBytes\":1,\"numWrites\":1}]}}".formatted(operation, file));
    }

    private void write(String path, String content)
            throws IOException
    {
        fileSystem.newOutputFile(TABLE.appendPath(path)).createOrOverwrite(content.getBytes(UTF_8));
    }

    private static String instants(Optional<Version> version)
    {
        return version.stream()
                .flatMap(found -> found.slice().files().map(file -> DataFileName.parse(file.name()).orElseThrow().instant()).filter(found.visible()::contains))
                .collect(joining(" "));
    }

    private static String base(int time)
    {
        return "a_0-0-0_%s.parquet".formatted(time);
    }

    private static String log(int time)
    {
        return ".a_%s.log.1".formatted(time);
    }
}
