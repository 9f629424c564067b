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
package io.hudimor.plugin.catalog;

import com.google.inject.Binder;
import com.google.inject.Provider;
import com.google.inject.multibindings.Multibinder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.plugin.hive.HideDeltaLakeTables;
import io.trino.plugin.hive.metastore.HiveMetastoreModule;
import io.trino.spi.procedure.Procedure;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

/**
 * Chooses between a warehouse folder and a metastore.
 */
public final class TableCatalogModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        newSetBinder(binder, Procedure.class);
        List<String> metastoreProperties = getProperties().keySet().stream()
                .filter(name -> name.startsWith("hive.metastore") || name.equals(MetastoreConfig.HIVE_CATALOG_NAME) || name.equals(MetastoreConfig.REGISTER_TABLE_ENABLED))
                .sorted()
                .collect(toImmutableList());

        if (getProperties().containsKey(WarehouseConfig.WAREHOUSE)) {
            if (!metastoreProperties.isEmpty()) {
                binder.addError("%s is for a catalog with no metastore, and cannot be set together with %s", WarehouseConfig.WAREHOUSE, String.join(", ", metastoreProperties));
            }
            configBinder(binder).bindConfig(WarehouseConfig.class);
            binder.bind(LocalLinks.class).toInstance(new LocalLinks(Optional.ofNullable(getProperties().get("local.location")).map(Path::of)));
            binder.bind(TableCatalog.class).to(WarehouseCatalog.class).in(SINGLETON);
        }
        else if (getProperties().getOrDefault("hive.metastore", "thrift").equalsIgnoreCase("thrift") && !getProperties().containsKey("hive.metastore.uri")) {
            binder.addError("The catalog does not say where its tables are. Set hive.metastore.uri, hive.metastore=glue, hive.metastore=file or %s", WarehouseConfig.WAREHOUSE);
        }
        else {
            bindMetastore(binder);
        }
    }

    private void bindMetastore(Binder binder)
    {
        install(new HiveMetastoreModule(Optional.empty(), false));
        binder.bind(boolean.class).annotatedWith(HideDeltaLakeTables.class).toInstance(false);
        configBinder(binder).bindConfig(MetastoreConfig.class);
        binder.bind(TableCatalog.class).to(MetastoreCatalog.class).in(SINGLETON);
        binder.bind(RegistrationProcedures.class).in(SINGLETON);

        Provider<RegistrationProcedures> registration = binder.getProvider(RegistrationProcedures.class);
        Multibinder<Procedure> procedures = newSetBinder(binder, Procedure.class);
        procedures.addBinding().toProvider(() -> registration.get().registerProcedure()).in(SINGLETON);
        procedures.addBinding().toProvider(() -> registration.get().unregisterProcedure()).in(SINGLETON);
    }
}
