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

import io.hudimor.plugin.CorpusTable;
import io.hudimor.plugin.CorpusTable.Read;
import io.hudimor.plugin.SqlClient;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.util.stream.Stream;

import static io.hudimor.plugin.CorpusHistory.asChanges;
import static io.hudimor.plugin.CorpusHistory.call;
import static io.hudimor.plugin.CorpusHistory.version;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

/**
 * The corpus gives Hudi's own answers through three nodes, S3 and the Thrift metastore.
 */
@TestInstance(PER_CLASS)
final class TestCorpusOnCluster
{
    private SqlClient client;

    @BeforeAll
    void connect()
            throws Exception
    {
        Deployment deployment = Deployment.get();
        deployment.registerCorpus();
        client = deployment.protocolClient("hudi");
    }

    static Stream<CorpusTable> withSnapshots()
    {
        return Deployment.corpus().stream().filter(table -> !table.reads("snapshot").isEmpty());
    }

    @ParameterizedTest
    @MethodSource("withSnapshots")
    void testTable(CorpusTable table)
    {
        table.snapshot().assertReturnedBy(client, table.name());
        table.reads("read_optimized").forEach(read -> read.assertReturnedBy(client.with("query_type=read_optimized"), table.name()));
    }

    static Stream<CorpusTable> withHistory()
    {
        return Deployment.corpus().stream().filter(table -> Stream.of("as_of", "incremental", "cdc").anyMatch(kind -> !table.reads(kind).isEmpty()));
    }

    @ParameterizedTest
    @MethodSource("withHistory")
    void testHistory(CorpusTable table)
            throws IOException
    {
        table.reads("as_of").forEach(read -> read.assertReturnedBy(client, version(table, read)));
        table.reads("incremental").forEach(read -> read.assertReturnedBy(client, call("incremental", table, read)));
        for (Read read : table.reads("cdc")) {
            asChanges(table, read).assertReturnedBy(client, call("table_changes", table, read));
        }
    }

    // Spilling loads RocksDB from the zip, and small splits send one slice to both workers
    @ParameterizedTest
    @ValueSource(strings = {"v6_keyed_row_groups", "v9_partial_row_groups", "v9_positions_row_groups"})
    void testSpillingInSeveralSplits(String name)
    {
        CorpusTable.named(name).snapshot().assertReturnedBy(client.with("merge_cache_enabled=false", "merge_memory_budget=1B", "max_split_size=16kB"), name);
    }
}
