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
import io.hudimor.plugin.catalog.MetastoreObjects;
import io.hudimor.plugin.catalog.TableCatalog;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.TrinoPrincipal;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * The part of {@link HudiMetadata} that changes the metastore. A table's own files are never written.
 */
abstract class ViewsAndSchemas
        implements ConnectorMetadata
{
    private final TableCatalog catalog;

    ViewsAndSchemas(TableCatalog catalog)
    {
        this.catalog = catalog;
    }

    @Override
    public void createSchema(ConnectorSession session, String name, Map<String, Object> properties, TrinoPrincipal owner)
    {
        objects(session, "creating schemas").createSchema(name, owner);
    }

    @Override
    public void dropSchema(ConnectorSession session, String name, boolean cascade)
    {
        if (cascade) {
            throw new TrinoException(NOT_SUPPORTED, "This connector does not support dropping schemas with CASCADE option");
        }
        objects(session, "dropping schemas").dropSchema(name);
    }

    @Override
    public List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schemaName)
    {
        return catalog.objects(session).map(objects -> objects.views().listViews(schemaName)).orElse(ImmutableList.of());
    }

    @Override
    public Map<SchemaTableName, ConnectorViewDefinition> getViews(ConnectorSession session, Optional<String> schemaName)
    {
        return catalog.objects(session).map(objects -> objects.views().getViews(schemaName)).orElse(ImmutableMap.of());
    }

    @Override
    public Optional<ConnectorViewDefinition> getView(ConnectorSession session, SchemaTableName name)
    {
        return catalog.objects(session).flatMap(objects -> objects.views().getView(name));
    }

    @Override
    public void createView(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition, Map<String, Object> properties, boolean replace)
    {
        objects(session, "creating views").views().createView(session, name, definition, replace);
    }

    @Override
    public void renameView(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        objects(session, "renaming views").renameView(session, source, target);
    }

    @Override
    public void refreshView(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition)
    {
        objects(session, "refreshing views").views().createView(session, name, definition, true);
    }

    @Override
    public void setViewComment(ConnectorSession session, SchemaTableName name, Optional<String> comment)
    {
        objects(session, "setting view comments").views().updateViewComment(session, name, comment);
    }

    @Override
    public void setViewColumnComment(ConnectorSession session, SchemaTableName name, String column, Optional<String> comment)
    {
        objects(session, "setting view column comments").views().updateViewColumnComment(session, name, column, comment);
    }

    @Override
    public void dropView(ConnectorSession session, SchemaTableName name)
    {
        objects(session, "dropping views").dropView(name);
    }

    private MetastoreObjects objects(ConnectorSession session, String action)
    {
        return catalog.objects(session).orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "This connector does not support %s without a metastore".formatted(action)));
    }
}
