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

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.hudimor.plugin.flink.FlinkSinkDesignFunction;
import io.hudimor.plugin.flink.SinkVerdict;
import io.hudimor.plugin.metastorecolumns.RegisteredPartitions;
import io.hudimor.reader.scan.RowCondition;
import io.hudimor.reader.scan.ScanPlanner;
import io.hudimor.reader.scan.TableColumn;
import io.trino.filesystem.cache.TrinoFileSystemCache;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static io.hudimor.plugin.HudiSessionProperties.isMergeCacheEnabled;

final class HudiSplitManager
        implements ConnectorSplitManager
{
    private final HudiTransactions transactions;
    private final ExecutorService executor;
    private final ConnectorExpressionEvaluator evaluator;
    private final boolean canCacheMerges;
    private final boolean cachesFiles;

    @Inject
    HudiSplitManager(
            HudiTransactions transactions,
            ExecutorService executor,
            ConnectorExpressionEvaluator evaluator,
            HudiConfig config,
            StorageCredentials credentials,
            Optional<TrinoFileSystemCache> fileCache)
    {
        this.transactions = transactions;
        this.executor = executor;
        this.evaluator = evaluator;
        this.canCacheMerges = credentials == StorageCredentials.SHARED && config.getMergeCacheSize().toBytes() > 0;
        this.cachesFiles = fileCache.isPresent();
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle handle,
            Set<ColumnHandle> dynamicFilterColumns,
            Constraint constraint)
    {
        HudiTableHandle table = (HudiTableHandle) handle;
        if (table.isAnswered()) {
            return new FixedSplitSource(new AggregationPushdown.AnswerSplit());
        }
        OpenTables tables = transactions.tables(transaction);
        ScanPlanner planner = tables.planner(session, table);
        List<RowCondition> conditions = EvaluatedCondition.of(evaluator, session, constraint);
        Map<TableColumn, Set<String>> lowerCase = LowerCaseConditions.of(constraint);
        Supplier<Optional<RegisteredPartitions>> registered = Suppliers.memoize(() -> tables.registeredPartitions(session, table, conditions));
        return new HudiSplitSource(
                planner,
                dynamicFilter -> planner.plan(registered.get().map(RegisteredPartitions::asFilter).orElseGet(TupleDomain::all).intersect(dynamicFilter), conditions, lowerCase),
                folder -> registered.get().map(partitions -> partitions.valuesOf(folder)).orElse(Optional.of(ImmutableList.of())),
                new LimitPacing(table.scan().limit()),
                StockSessionProperties.splitPolicy(session),
                new SplitAffinity(canCacheMerges && isMergeCacheEnabled(session), cachesFiles),
                HudiSessionProperties.dynamicFilteringWaitTimeout(session),
                executor);
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function)
    {
        checkArgument(function instanceof SinkVerdict, "Unknown table function handle: %s", function);
        return FlinkSinkDesignFunction.splits();
    }
}
