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
import io.hudimor.product.S3Proxy.Fault;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

import static io.hudimor.product.Tpch.ORDERS;
import static io.trino.testing.assertions.Assert.assertEventually;
import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;

final class TestWorkerLoss
{
    @Test
    void testTaskRetriesGiveRightRows()
            throws Exception
    {
        Deployment deployment = Deployment.get();
        TrinoCluster cluster = deployment.ownCluster();
        JdbcClient jdbc = deployment.jdbc();
        try (S3Proxy proxy = new S3Proxy(deployment.s3())) {
            deployment.replaceCatalog("retried", "hudi_mor", Bucket.catalogProperties(proxy.address()), ImmutableMap.of("hudi.warehouse", Bucket.WAREHOUSE));
            JdbcClient retrying = jdbc.with(
                    "retry_policy=TASK",
                    "retry_initial_delay=100ms",
                    "fault_tolerant_execution_max_task_split_count=1",
                    "fault_tolerant_execution_task_memory=100MB",
                    "fault_tolerant_execution_coordinator_task_memory=100MB");

            // One file slice is held in the middle of its merge, while the others are read to their ends
            proxy.inject(Fault.STALLED, Pattern.compile("^GET .*URGENT/[^/]*\\.parquet$").asPredicate());
            CompletableFuture<Void> query = runAsync(() -> ORDERS.assertReturnedBy(retrying, "retried"), Thread::startVirtualThread);
            assertEventually(() -> {
                assertThat(proxy.hits()).isPositive();
                assertThat(nodesOfScanTasks(jdbc, "FINISHED")).isNotEmpty();
                assertThat(nodesOfScanTasks(jdbc, "RUNNING")).hasSize(1);
            });
            Object reader = nodesOfScanTasks(jdbc, "RUNNING").getFirst();

            assertThat(query).isNotDone();
            cluster.nodes().get(reader).kill();
            int requestsBefore = proxy.requests().size();
            proxy.heal();

            query.get();
            assertThat(proxy.requests().stream().skip(requestsBefore)).as("the slice is read again").anyMatch(request -> request.matches(".*URGENT/[^/]*\\.log\\..*"));
        }
    }

    // Oldest first, so that the held task comes before any that has just begun
    private static List<Object> nodesOfScanTasks(JdbcClient jdbc, String state)
    {
        return jdbc.column(
                """
                WITH tasks AS (
                    SELECT t.* FROM system.runtime.tasks t JOIN system.runtime.queries q ON t.query_id = q.query_id
                    WHERE q.state = 'RUNNING' AND q.query LIKE 'SELECT orderkey%% FROM retried.%%')
                SELECT node_id FROM tasks WHERE state = '%s' AND stage_id = (SELECT max(stage_id) FROM tasks) ORDER BY created
                """.formatted(state));
    }
}
