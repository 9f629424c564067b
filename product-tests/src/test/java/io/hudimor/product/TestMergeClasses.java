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

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.plugin.CorpusTable;
import io.hudimor.plugin.CorpusTable.Read;
import io.hudimor.plugin.SqlClient;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

/**
 * The optional zip runs a user's classes, on tables that Hudi 0.15 and 1.2 wrote and read with those classes.
 */
@TestInstance(PER_CLASS)
final class TestMergeClasses
{
    private static final Path CORPUS = Checkout.ROOT.resolve("testing/corpus");
    private static final Path TABLES = CORPUS.resolve("merge-classes/tables");
    private static final String PAYLOAD = "io.hudimor.corpus.example.SummingPayload";

    private Deployment deployment;
    private Map<String, String> storage;
    private Path warehouse;
    private Path hudi0;
    private SqlClient client;

    @BeforeAll
    void install()
            throws Exception
    {
        deployment = Deployment.get();
        deployment.ownCluster();
        warehouse = Checkout.runFolder("merge-classes/warehouse/corpus");
        for (String table : ImmutableList.of("v6_summing_payload", "v6_union_merger", "v9_summing_payload", "v9_union_merger")) {
            CorpusFiles.unpack(TABLES.resolve(table + ".zip"), warehouse.resolve(table));
        }
        hudi0 = userFolder("hudi0");
        storage = ImmutableMap.of("hudi.warehouse", "local://" + warehouse.getParent(), "fs.local.enabled", "true", "local.location", "/");
        deployment.replaceCatalog("classes", "hudi_mor", storage, ImmutableMap.of(
                "hudi.merge-class-folders", hudi0 + "," + userFolder("hudi1"),
                "hudi.record-merger-classes", "io.hudimor.corpus.example.UnionMerger"));
        client = deployment.protocolClient("classes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v6_summing_payload", "v6_union_merger", "v9_summing_payload", "v9_union_merger"})
    void testAgreesWithHudi(String name)
            throws IOException
    {
        CorpusTable table = new CorpusTable(name, new ObjectMapper().readTree(TABLES.resolve(name + ".json").toFile()));
        Read snapshot = table.snapshot();
        snapshot.assertReturnedBy(client, name);
        snapshot.assertReturnedBy(client.with("merge_cache_enabled=false", "merge_memory_budget=1B", "max_split_size=2kB"), name);
        JdbcClient jdbc = deployment.jdbc();
        assertThat(jdbc.onlyValue("SELECT count(*) FROM classes.corpus." + name)).isEqualTo((long) snapshot.rows().size());

        // No file holds these sums and unions, so nothing may be pruned by them
        for (List<Object> row : jdbc.query("SELECT id, hits, _hoodie_record_key FROM classes.corpus." + name)) {
            assertThat(jdbc.column("SELECT id FROM classes.corpus.%s WHERE id = %s AND hits = %s".formatted(name, row.get(0), row.get(1)))).containsExactly(row.getFirst());
            assertThat(jdbc.column("SELECT hits FROM classes.corpus.%s WHERE _hoodie_record_key = '%s'".formatted(name, row.get(2)))).containsExactly(row.get(1));
        }

        assertThat(table.reads("as_of")).hasSize(8);
        for (Read version : table.reads("as_of")) {
            String instant = version.spec().get("instant").asText();
            version.assertReturnedBy(client, "%s FOR VERSION AS OF '%s'".formatted(name, instant));
            version.assertReturnedBy(client,
                    """
                    (SELECT *, row_number() OVER (PARTITION BY id ORDER BY _commit_instant DESC) AS age
                    FROM TABLE(system.table_changes('corpus', '%s', '0'))
                    WHERE _commit_instant <= '%s' AND _change_type <> 'update_preimage')
                    WHERE age = 1 AND _change_type <> 'delete'
                    """.formatted(name, instant));
        }
    }

    @Test
    void testFailuresNameClassAndTable()
            throws IOException
    {
        // The class reads the counter, which this schema has under another name
        assertThatThrownBy(() -> query("classes", withPayload("v6_event_time", PAYLOAD))).hasMessageContainingAll("The class " + PAYLOAD + " failed", "v6_event_time", "hits");
        assertThatThrownBy(() -> query("classes", withPayload("v6_commit_time", "org.apache.avro.Schema"))).hasMessageContainingAll("org.apache.avro.Schema", "does not implement");
        assertThatThrownBy(() -> query("classes", withPayload("v6_dms", "java.lang.String"))).hasMessageContaining("No folder of hudi.merge-class-folders has it");

        deployment.replaceCatalog("old_classes", "hudi_mor", storage, ImmutableMap.of("hudi.merge-class-folders", hudi0.toString()));
        assertThatThrownBy(() -> query("old_classes", "v9_summing_payload")).hasMessageContaining("beside the jars of Hudi 1.2");
    }

    private void query(String catalog, String table)
    {
        deployment.jdbc().query("TABLE %s.corpus.%s".formatted(catalog, table));
    }

    private String withPayload(String table, String className)
            throws IOException
    {
        Path properties = CorpusFiles.copy(table, warehouse).resolve(".hoodie/hoodie.properties");
        Files.writeString(properties, Files.readString(properties) + "\nhoodie.compaction.payload.class=" + className);
        return table;
    }

    /**
     * Builds the example classes into a jar, beside the jars of one Hudi release.
     */
    private static Path userFolder(String release)
            throws IOException
    {
        Path folder = Checkout.runFolder("merge-classes/" + release);
        Path classes = Checkout.runFolder("merge-classes/" + release + "-classes");
        List<Path> hudi = CorpusFiles.filesUnder(Checkout.ROOT.resolve("trino-hudi-mor-merge-classes/%s/target/dependency".formatted(release)));
        for (Path jar : hudi) {
            Files.createSymbolicLink(folder.resolve(jar.getFileName()), jar);
        }
        List<String> javac = new ArrayList<>(ImmutableList.of("-nowarn", "-proc:none", "-d", classes.toString(), "-cp", hudi.stream().map(Path::toString).collect(joining(":"))));
        Stream.of("src", "src-" + release)
                .flatMap(sources -> CorpusFiles.filesUnder(CORPUS.resolve("writer/%s/io/hudimor/corpus/example".formatted(sources))).stream())
                .forEach(source -> javac.add(source.toString()));
        run("javac", javac);
        run("jar", ImmutableList.of("--create", "--file", folder.resolve("example.jar").toString(), "-C", classes.toString(), "."));
        return folder;
    }

    private static void run(String tool, List<String> arguments)
    {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments.toArray(String[]::new))).as(tool).isZero();
    }
}
