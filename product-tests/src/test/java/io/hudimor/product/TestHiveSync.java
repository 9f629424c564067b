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
import com.google.common.collect.ImmutableMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

import static io.hudimor.product.Tpch.CUSTOMER;
import static io.hudimor.product.Tpch.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;

/**
 * Tables that Hudi's own Hive sync registered, through two catalogs of this connector and one of Trino's own.
 */
@TestInstance(PER_CLASS)
final class TestHiveSync
{
    private Deployment deployment;
    private JdbcClient jdbc;

    @BeforeAll
    void createCatalogs()
            throws Exception
    {
        deployment = Deployment.get();
        deployment.syncTpch();
        jdbc = deployment.jdbc();
        // The same properties as catalog "hudi" has
        deployment.replaceCatalog("stock", "hudi", deployment.thriftCatalog());
        deployment.replaceCatalog("folders", "hudi_mor", deployment.storage(), ImmutableMap.of("hudi.warehouse", Bucket.WAREHOUSE));
    }

    @Test
    void testSnapshotEntries()
    {
        assertThat(jdbc.column("SHOW TABLES FROM hudi.tpch"))
                .containsExactly("customer", "customer_ro", "customer_rt", "orders", "orders_ro", "orders_rt");
        ORDERS.assertReturnedBy(jdbc, "hudi", "orders");
        ORDERS.assertReturnedBy(jdbc, "hudi", "orders_rt");
        CUSTOMER.assertReturnedBy(jdbc, "hudi", "customer_rt");
    }

    @Test
    void testReadOptimizedEntryMatchesStockConnector()
    {
        assertThat(jdbc.query("SELECT * FROM hudi.tpch.customer_ro ORDER BY custkey"))
                .hasSize(1650)
                .isEqualTo(jdbc.query("SELECT * FROM stock.tpch.customer_ro ORDER BY custkey"));
    }

    @Test
    void testSameColumnsAsStockConnector()
    {
        assertThat(jdbc.query("DESCRIBE hudi.tpch.orders_rt").stream().map(column -> column.subList(0, 2)))
                .endsWith(List.of("orderpriority", "varchar"))
                .containsExactlyElementsOf(jdbc.query("DESCRIBE stock.tpch.orders_rt").stream().map(column -> column.subList(0, 2)).toList());
    }

    /**
     * The table's folders are such as 2024/02/29, and are named after a timestamp that Hive sync registers as a number.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', value = {
            "year,month,day | MultiPartKeysValueExtractor | month = '02' AND sold > 0",
            "date | SlashEncodedDayPartitionValueExtractor | date = '2024-02-29'",
    })
    void testMetastoreColumnsMatchStockConnector(String partitionColumns, String extractor, String filter)
            throws Exception
    {
        deployment.syncCorpusTable("v9_partition_timestamp_keygen", partitionColumns, extractor);
        deployment.replaceCatalog("migrated", "hudi_mor", deployment.thriftCatalog(), ImmutableMap.of("hudi.use-metastore-columns", "true"));
        for (String query : ImmutableList.of("DESCRIBE %s", "SELECT * FROM %s ORDER BY id", "SELECT * FROM %s WHERE " + filter + " ORDER BY id")) {
            assertThat(jdbc.query(query.formatted("migrated.corpus.v9_partition_timestamp_keygen_ro")))
                    .isNotEmpty()
                    .isEqualTo(jdbc.query(query.formatted("stock.corpus.v9_partition_timestamp_keygen_ro")));
        }
        assertThat(jdbc.query("SELECT id, state FROM migrated.corpus.v9_partition_timestamp_keygen_rt WHERE %s ORDER BY id".formatted(filter))).containsExactly(List.of(1, "log"), List.of(2, "base"));
        assertThat(jdbc.column("SELECT code FROM hudi.corpus.\"v9_partition_timestamp_keygen_rt$findings\"")).contains("METASTORE_ENTRY_DIFFERS");
    }

    @Test
    void testViewInThriftMetastore()
    {
        jdbc.query("CREATE VIEW hudi.tpch.customers AS SELECT count(*) AS total FROM hudi.tpch.customer_rt");
        try {
            assertThat(jdbc.onlyValue("TABLE hudi.tpch.customers")).isEqualTo(1500L);
        }
        finally {
            jdbc.query("DROP VIEW hudi.tpch.customers");
        }
    }

    @Test
    void testThreeCatalogsInOneQuery()
    {
        // The stock connector reads base files alone, where a third of the comments are stale
        assertThat(jdbc.query(
                """
                SELECT count(*), count_if(h.comment = f.comment), count_if(h.comment = s.comment)
                FROM hudi.tpch.customer_rt h
                JOIN folders.tpch.customer f ON h.custkey = f.custkey
                JOIN stock.tpch.customer_rt s ON h.custkey = s.custkey
                """))
                .containsExactly(List.of(1500L, 1500L, 1000L));
    }

    @Test
    void testPartitionFilter()
    {
        assertThat(jdbc.onlyValue("SELECT count(*) FROM hudi.tpch.orders WHERE orderpriority = '4-NOT SPECIFIED'"))
                .isEqualTo(ORDERS.rows().stream().filter(row -> row.contains("4-NOT SPECIFIED")).count());
    }

    @Test
    void testRegisterTable()
    {
        deployment.replaceCatalog("registering", "hudi_mor", deployment.thriftCatalog(), ImmutableMap.of("hudi.register-table-procedure.enabled", "true"));
        jdbc.query("CALL registering.system.register_table('tpch', 'registered', '%s/tpch/customer')".formatted(Bucket.WAREHOUSE));
        try {
            CUSTOMER.assertReturnedBy(jdbc, "hudi", "registered");
        }
        finally {
            jdbc.query("CALL registering.system.unregister_table('tpch', 'registered')");
        }
        jdbc.query("DROP CATALOG registering");
        assertThat(jdbc.column("SHOW TABLES FROM hudi.tpch")).doesNotContain("registered");
        CUSTOMER.assertReturnedBy(jdbc, "folders");
    }
}
