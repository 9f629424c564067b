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

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import io.trino.tpch.TpchTable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * TPC-H tables from Hudi's writer, and their right rows from TPC-H's generator.
 */
final class Tpch
{
    private static final double TINY_SCALE = 0.01;

    static final Expected ORDERS = new Expected("orders", "orderkey, orderpriority, comment", Streams.stream(TpchTable.ORDERS.createGenerator(TINY_SCALE, 1, 1))
            .<List<Object>>map(order -> List.of(order.orderKey(), order.orderPriority(), order.comment()))
            .toList());
    static final Expected CUSTOMER = new Expected("customer", "custkey, mktsegment, comment", Streams.stream(TpchTable.CUSTOMER.createGenerator(TINY_SCALE, 1, 1))
            .<List<Object>>map(customer -> List.of(customer.customerKey(), customer.marketSegment(), customer.comment()))
            .toList());

    private static final Supplier<Path> WAREHOUSE = Suppliers.memoize(Tpch::write);

    record Expected(String table, String columns, List<List<Object>> rows)
    {
        void assertReturnedBy(JdbcClient client, String catalog)
        {
            assertReturnedBy(client, catalog, table);
        }

        void assertReturnedBy(JdbcClient client, String catalog, String name)
        {
            List<List<Object>> actual = client.query("SELECT %s FROM %s.tpch.%s ORDER BY 1".formatted(columns, catalog, name));
            assertThat(actual.size()).as("rows of %s", name).isEqualTo(rows.size());
            for (int index = 0; index < rows.size(); index++) {
                assertThat(actual.get(index)).isEqualTo(rows.get(index));
            }
        }
    }

    private Tpch() {}

    /**
     * A local warehouse with the tables in schema {@code tpch}.
     */
    static Path warehouse()
    {
        return WAREHOUSE.get();
    }

    private static Path write()
    {
        try {
            Path warehouse = Checkout.runFolder("tpch-warehouse");
            Programs.java(
                            "tpch-writer",
                            "@" + Checkout.ROOT.resolve("testing/hudi-peer/jvm.config"),
                            "-cp",
                            Checkout.ROOT.resolve("testing/hudi-peer/target/classes") + ":" + Checkout.classPath("testing/hudi-peer"),
                            "io.hudimor.peer.tpch.TpchWriter",
                            warehouse.resolve("tpch").toString())
                    .awaitSuccess();
            return warehouse;
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RuntimeException(e);
        }
    }
}
