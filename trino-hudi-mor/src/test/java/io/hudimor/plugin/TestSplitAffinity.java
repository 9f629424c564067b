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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.testing.CorpusFiles;
import io.opentelemetry.api.trace.Span;
import io.trino.Session;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilter;
import io.trino.split.SplitSource;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.testing.DistributedQueryRunner;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.trino.sql.planner.optimizations.PlanNodeSearcher.searchFrom;
import static org.assertj.core.api.Assertions.assertThat;

final class TestSplitAffinity
{
    // The table is one file slice, with a base file of 435 kB and a log
    private static final String SCAN = "SELECT * FROM corpus.v6_appended_log";
    private static final String CHANGES = "SELECT * FROM TABLE(system.table_changes(schema_name => 'corpus', table_name => 'v6_appended_log', start_instant => '0'))";
    private static final Map<String, String> DEFAULTS = ImmutableMap.of();
    private static final Map<String, String> UNCACHED = ImmutableMap.of("merge_cache_enabled", "false");
    private static final Map<String, String> DIVIDED_BASE = ImmutableMap.of("query_type", "READ_OPTIMIZED", "max_split_size", "128kB");

    @Test
    void testOnlyCachedMergeHasKey()
    {
        assertThat(keys("hudi", DEFAULTS, SCAN)).singleElement().matches(Optional::isPresent);
        assertThat(keys("hudi", UNCACHED, SCAN)).containsExactly(Optional.empty());
        assertThat(keys("hudi", DIVIDED_BASE, SCAN)).hasSize(4).containsOnly(Optional.empty());
        assertThat(keys(SharedTrino.newCatalog(ImmutableMap.of("hudi.merge-cache-size", "0B")).catalog(), DEFAULTS, SCAN)).containsExactly(Optional.empty());
    }

    @Test
    void testPartsOfOneMergeShareKey()
    {
        assertThat(keys("hudi", ImmutableMap.of("merge_cache_enabled", "false", "max_split_size", "128kB"), SCAN))
                .hasSize(4)
                .allMatch(Optional::isPresent)
                .containsOnly(keys("hudi", DEFAULTS, SCAN).getFirst());
    }

    @Test
    void testChanges()
    {
        assertThat(keys("hudi", DEFAULTS, CHANGES)).hasSize(2).containsOnly(keys("hudi", DEFAULTS, SCAN).getFirst());
        assertThat(keys("hudi", DEFAULTS, CHANGES.replace("v6_appended_log", "v9_cow"))).containsOnly(Optional.empty());
        assertThat(keys("hudi", UNCACHED, CHANGES)).containsOnly(Optional.empty());
    }

    @Test
    void testFileCacheGivesEverySplitKey()
    {
        String catalog = SharedTrino.newUnwatchedCatalog(ImmutableMap.of(
                "hudi.warehouse", "local://" + SharedTrino.WAREHOUSE,
                "fs.local.enabled", "true",
                "local.location", "/",
                "fs.cache.enabled", "true",
                "fs.cache.directories", CorpusFiles.temporaryFolder().toString(),
                "fs.cache.max-sizes", "100MB")).catalog();
        assertThat(keys(catalog, DIVIDED_BASE, SCAN)).hasSize(4).allMatch(Optional::isPresent).doesNotHaveDuplicates();
        for (String sql : ImmutableList.of(SCAN, CHANGES)) {
            assertThat(keys(catalog, UNCACHED, sql)).isNotEmpty().allMatch(Optional::isPresent);
        }
    }

    private static List<Optional<String>> keys(String catalog, Map<String, String> properties, String sql)
    {
        DistributedQueryRunner runner = SharedTrino.runner();
        Session.SessionBuilder builder = Session.builder(runner.getDefaultSession()).setCatalog(catalog);
        properties.forEach((name, value) -> builder.setCatalogSessionProperty(catalog, name, value));
        return runner.inTransaction(builder.build(), session -> {
            TableScanNode scan = (TableScanNode) searchFrom(runner.createPlan(session, sql).getRoot()).where(TableScanNode.class::isInstance).findOnlyElement();
            List<Optional<String>> keys = new ArrayList<>();
            try (SplitSource source = runner.getSplitManager().getSplits(session, Span.getInvalid(), scan.getTable(), DynamicFilter.EMPTY, Constraint.alwaysTrue())) {
                while (!source.isFinished()) {
                    getFutureValue(source.getNextBatch(100)).getSplits().forEach(split -> keys.add(split.getConnectorSplit().getAffinityKey()));
                }
            }
            return keys;
        });
    }
}
