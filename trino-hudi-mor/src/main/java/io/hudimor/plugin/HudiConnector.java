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

import com.google.common.collect.ImmutableSet;
import com.google.inject.Inject;
import io.airlift.bootstrap.LifeCycleManager;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.flink.FlinkSinkDesignFunction;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorMetadata;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorTableFunction;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

final class HudiConnector
        implements Connector
{
    private final ClassLoader classLoader = getClass().getClassLoader();
    private final LifeCycleManager lifeCycle;
    private final HudiTransactions transactions;
    private final TableCatalog catalog;
    private final TableScans scans;
    private final SystemTables systemTables;
    private final AggregationPushdown aggregations;
    private final RelationListing listing;
    private final HudiSplitManager splitManager;
    private final HudiPageSourceProvider pageSourceProvider;
    private final HudiSessionProperties sessionProperties;
    private final Set<Procedure> procedures;
    private final Optional<ConnectorAccessControl> accessControl;
    private final Set<ConnectorTableFunction> tableFunctions;

    @Inject
    HudiConnector(
            LifeCycleManager lifeCycle,
            HudiTransactions transactions,
            TableCatalog catalog,
            TableScans scans,
            SystemTables systemTables,
            AggregationPushdown aggregations,
            RelationListing listing,
            HudiSplitManager splitManager,
            HudiPageSourceProvider pageSourceProvider,
            HudiSessionProperties sessionProperties,
            Set<Procedure> procedures,
            Optional<ConnectorAccessControl> accessControl,
            Set<ConnectorTableFunction> tableFunctions)
    {
        this.lifeCycle = lifeCycle;
        this.transactions = transactions;
        this.catalog = catalog;
        this.scans = scans;
        this.systemTables = systemTables;
        this.aggregations = aggregations;
        this.listing = listing;
        this.splitManager = splitManager;
        this.pageSourceProvider = pageSourceProvider;
        this.sessionProperties = sessionProperties;
        this.procedures = ImmutableSet.copyOf(procedures);
        this.accessControl = accessControl;
        this.tableFunctions = tableFunctions.stream().map(function -> new ClassLoaderSafeConnectorTableFunction(function, classLoader)).collect(toImmutableSet());
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel isolationLevel, boolean readOnly, boolean autoCommit)
    {
        IsolationLevel.checkConnectorSupports(IsolationLevel.REPEATABLE_READ, isolationLevel);
        return transactions.begin();
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction)
    {
        return new ClassLoaderSafeConnectorMetadata(new HudiMetadata(catalog, transactions.tables(transaction), scans, systemTables, aggregations, listing), classLoader);
    }

    @Override
    public void commit(ConnectorTransactionHandle transaction)
    {
        transactions.end(transaction);
    }

    @Override
    public void rollback(ConnectorTransactionHandle transaction)
    {
        transactions.end(transaction);
    }

    @Override
    public ConnectorSplitManager getSplitManager()
    {
        return new ClassLoaderSafeConnectorSplitManager(splitManager, classLoader);
    }

    @Override
    public ConnectorPageSourceProvider getPageSourceProvider()
    {
        return new ClassLoaderSafeConnectorPageSourceProvider(pageSourceProvider, classLoader);
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties()
    {
        return sessionProperties.properties();
    }

    @Override
    public List<PropertyMetadata<?>> getTableProperties()
    {
        return TableDefinition.PROPERTIES;
    }

    @Override
    public Set<Procedure> getProcedures()
    {
        return procedures;
    }

    @Override
    public ConnectorAccessControl getAccessControl()
    {
        // Trino takes this exception to mean that the connector has no access control.
        return accessControl.orElseThrow(UnsupportedOperationException::new);
    }

    @Override
    public Set<ConnectorTableFunction> getTableFunctions()
    {
        return tableFunctions;
    }

    @Override
    public Optional<FunctionProvider> getFunctionProvider()
    {
        // Only flink_sink_design needs a provider, as the other functions become table scans.
        return Optional.of(FlinkSinkDesignFunction.provider());
    }

    @Override
    public void shutdown()
    {
        lifeCycle.stop();
    }
}
