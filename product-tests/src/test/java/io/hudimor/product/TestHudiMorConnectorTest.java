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

import com.google.common.collect.ImmutableMap;
import io.hudimor.plugin.HudiMorPlugin;
import io.trino.Session;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.testing.BaseConnectorTest;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedResult;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import io.trino.testing.sql.TestView;
import io.trino.tpch.TpchTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

import java.util.OptionalInt;
import java.util.regex.Pattern;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.testing.TestingSession.testSessionBuilder;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Trino's own suite for connectors, which needs its servers in this process.
 */
@ExtendWith(TestHudiMorConnectorTest.Sample.class)
final class TestHudiMorConnectorTest
        extends BaseConnectorTest
{
    static final class Sample
            implements ExecutionCondition
    {
        private static final Pattern METHODS = Pattern.compile("test(BaseFilesAloneAreWrong|Select(All|InTransaction|WithComparison)|Predicate.*|ColumnsInReverseOrder|ShowColumns|ShowCreateTable|LimitPushdown|TrySelectTableVersion|Join|Insert|Delete|CreateTable|.*(?<!Materialized)View.*|(Create|Drop|Rename).*Schema.*)");

        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context)
        {
            boolean sampled = context.getTestMethod().map(method -> METHODS.matcher(method.getName()).matches()).orElse(true);
            return sampled || Boolean.getBoolean("hudimor.all-connector-tests")
                    ? ConditionEvaluationResult.enabled(null)
                    : ConditionEvaluationResult.disabled("Run by bin/test --all");
        }
    }

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        QueryRunner runner = DistributedQueryRunner.builder(testSessionBuilder().setCatalog("hudi").setSchema("tpch").build()).build();
        runner.installPlugin(new TpchPlugin());
        runner.createCatalog("tpch", "tpch");
        runner.installPlugin(new HudiMorPlugin());
        runner.createCatalog("hudi", "hudi_mor", ImmutableMap.of(
                "hive.metastore", "file",
                "hive.metastore.catalog.dir", "local://" + Checkout.runFolder("connector-test-metastore"),
                "hudi.register-table-procedure.enabled", "true",
                "hudi.columns-to-hide", "_hoodie_commit_time,_hoodie_commit_seqno,_hoodie_record_key,_hoodie_partition_path,_hoodie_file_name",
                "fs.local.enabled", "true",
                "local.location", "/"));
        runner.execute("CREATE SCHEMA tpch");
        for (TpchTable<?> table : REQUIRED_TPCH_TABLES) {
            runner.execute("CALL system.register_table('tpch', '%2$s', 'local://%s/tpch/%s')".formatted(Tpch.warehouse(), table.getTableName()));
        }
        return runner;
    }

    @Override
    protected boolean hasBehavior(TestingConnectorBehavior behavior)
    {
        return switch (behavior) {
            case SUPPORTS_ADD_COLUMN,
                 SUPPORTS_COMMENT_ON_TABLE,
                 SUPPORTS_CREATE_MATERIALIZED_VIEW,
                 SUPPORTS_CREATE_TABLE,
                 SUPPORTS_DELETE,
                 SUPPORTS_DROP_SCHEMA_CASCADE,
                 SUPPORTS_INSERT,
                 SUPPORTS_LIMIT_PUSHDOWN,
                 SUPPORTS_MERGE,
                 SUPPORTS_RENAME_COLUMN,
                 SUPPORTS_RENAME_SCHEMA,
                 SUPPORTS_RENAME_TABLE,
                 SUPPORTS_SET_COLUMN_TYPE,
                 SUPPORTS_TOPN_PUSHDOWN,
                 SUPPORTS_UPDATE -> false;
            case SUPPORTS_COMMENT_ON_VIEW, SUPPORTS_COMMENT_ON_VIEW_COLUMN -> true;
            default -> super.hasBehavior(behavior);
        };
    }

    @Test
    void testBaseFilesAloneAreWrong()
    {
        Session baseFiles = Session.builder(getSession()).setCatalogSessionProperty("hudi", "query_type", "read_optimized").build();
        assertQuery(baseFiles, "SELECT count(*), count_if(comment = 'stale') FROM orders", "VALUES (16500, 5500)");
    }

    @Override
    protected void verifyVersionedQueryFailurePermissible(Exception e)
    {
        assertThat(e).hasMessageFindingMatch("^A table version must be|^A table's time must be|^Version '.*' is not valid|cannot be read as of");
    }

    @Override
    protected OptionalInt maxSchemaNameLength()
    {
        return OptionalInt.of(128);
    }

    @Override
    protected void verifySchemaNameLengthFailurePermissible(Throwable e)
    {
        assertThat(e).hasMessageContaining("Schema name must be shorter than or equal to '128' characters");
    }

    // Hudi's strings have no length, and a metastore's partition columns come last.
    @Override
    protected MaterializedResult getDescribeOrdersResult()
    {
        MaterializedResult.Builder result = MaterializedResult.resultBuilder(getSession(), VARCHAR, VARCHAR, VARCHAR, VARCHAR);
        for (MaterializedRow row : super.getDescribeOrdersResult()) {
            if (!row.getField(0).equals("orderpriority")) {
                result.row(row.getField(0), ((String) row.getField(1)).replaceFirst("\\(\\d+\\)", ""), "", "");
            }
        }
        return result.row("orderpriority", "varchar", "partition key", "").build();
    }

    @Test
    @Override
    public void testShowColumns()
    {
        assertThat(computeActual("SHOW COLUMNS FROM orders")).isEqualTo(getDescribeOrdersResult());
    }

    @Test
    @Override
    public void testSelectAll()
    {
        assertQuery("SELECT * FROM orders", "SELECT orderkey, custkey, orderstatus, totalprice, orderdate, clerk, shippriority, comment, orderpriority FROM orders");
    }

    // Trino's forms of the next four tests create tables. These register a table, or put a view in its place.
    @Test
    @Override
    public void testDropNonEmptySchemaWithTable()
    {
        assertUpdate("CREATE SCHEMA with_table");
        assertUpdate("CALL system.register_table('with_table', 't', 'local://%s/tpch/region')".formatted(Tpch.warehouse()));
        assertQueryFails("DROP SCHEMA with_table", ".*Cannot drop non-empty schema 'with_table'");
        assertUpdate("CALL system.unregister_table('with_table', 't')");
        assertUpdate("DROP SCHEMA with_table");
    }

    @Test
    @Override
    public void testCompatibleTypeChangeForView()
    {
        assertViewFollowsItsSource("'abcdefg'", "'abc'");
    }

    @Test
    @Override
    public void testCompatibleTypeChangeForView2()
    {
        assertViewFollowsItsSource("CAST(1 AS bigint)", "2");
    }

    @Test
    @Override
    public void testRefreshView()
    {
        try (TestView source = new TestView(getQueryRunner()::execute, "source", "SELECT 1 AS a");
                TestView view = new TestView(getQueryRunner()::execute, "refreshed", "SELECT * FROM " + source.getName())) {
            assertUpdate("CREATE OR REPLACE VIEW %s AS SELECT 1 AS a, 2 AS b".formatted(source.getName()));
            assertQueryFails("TABLE " + view.getName(), ".*is stale or in invalid state.*");
            assertUpdate("ALTER VIEW %s REFRESH".formatted(view.getName()));
            assertQuery("TABLE " + view.getName(), "VALUES (1, 2)");
        }
    }

    private void assertViewFollowsItsSource(String before, String after)
    {
        try (TestView source = new TestView(getQueryRunner()::execute, "source", "SELECT %s AS a".formatted(before));
                TestView view = new TestView(getQueryRunner()::execute, "follower", "SELECT a FROM " + source.getName())) {
            assertQuery("TABLE " + view.getName(), "VALUES " + before);
            assertUpdate("CREATE OR REPLACE VIEW %s AS SELECT %s AS a".formatted(source.getName(), after));
            assertQuery("TABLE " + view.getName(), "VALUES " + after);
        }
    }

    @Test
    @Override
    public void testShowCreateTable()
    {
        assertThat(computeScalar("SHOW CREATE TABLE orders")).isEqualTo(
                """
                CREATE TABLE hudi.tpch.orders (
                   orderkey bigint,
                   custkey bigint,
                   orderstatus varchar,
                   totalprice double,
                   orderdate date,
                   clerk varchar,
                   shippriority integer,
                   comment varchar,
                   orderpriority varchar
                )
                WITH (
                   location = 'local://%s/tpch/orders',
                   merge_mode = 'COMMIT_TIME_ORDERING',
                   partitioned_by = ARRAY['orderpriority'],
                   record_key = ARRAY['orderkey'],
                   type = 'MERGE_ON_READ'
                )\
                """.formatted(Tpch.warehouse()));
    }
}
