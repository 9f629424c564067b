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
package io.hudimor.plugin.report;

import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.reader.scan.PlanOptions;
import io.hudimor.reader.scan.Table;
import io.hudimor.reader.scan.TableFolder;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.InMemoryRecordSet;

import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A system table of every Hudi table, such as {@code "orders$files"}. Bind it in {@link ReportModule}.
 */
public interface TableReport
{
    /**
     * Returns the part of the name that follows the {@code $}.
     */
    String suffix();

    List<ColumnMetadata> columns();

    /**
     * Runs on the coordinator, and is consumed as the query reads. Values are as {@link InMemoryRecordSet} takes them, and may be null.
     */
    Stream<List<?>> rows(Subject subject);

    /**
     * @param table opens the table as the rest of the transaction sees it, and throws if it cannot be read; {@code folder} serves even then
     * @param isRead says whether the query reads a column, for those that cost requests
     */
    record Subject(ConnectorSession session, TableEntry entry, TableFolder folder, Supplier<Table> table, Supplier<PlanOptions> options, ZoneId writerZone, Predicate<String> isRead) {}
}
