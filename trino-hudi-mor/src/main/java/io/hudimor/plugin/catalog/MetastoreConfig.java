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

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import org.jspecify.annotations.Nullable;

import java.util.Optional;

import static java.util.Locale.ENGLISH;

public final class MetastoreConfig
{
    static final String HIVE_CATALOG_NAME = "hudi.hive-catalog-name";
    static final String REGISTER_TABLE_ENABLED = "hudi.register-table-procedure.enabled";

    private Optional<String> hiveCatalogName = Optional.empty();
    private boolean registerTableProcedureEnabled;

    public Optional<String> getHiveCatalogName()
    {
        return hiveCatalogName;
    }

    @Config(HIVE_CATALOG_NAME)
    @ConfigDescription("Catalog to redirect to when a table is not a Hudi table")
    public MetastoreConfig setHiveCatalogName(@Nullable String hiveCatalogName)
    {
        this.hiveCatalogName = Optional.ofNullable(hiveCatalogName).filter(name -> !name.isEmpty()).map(name -> name.toLowerCase(ENGLISH));
        return this;
    }

    public boolean isRegisterTableProcedureEnabled()
    {
        return registerTableProcedureEnabled;
    }

    @Config(REGISTER_TABLE_ENABLED)
    @ConfigDescription("Allow the procedures register_table and unregister_table")
    public MetastoreConfig setRegisterTableProcedureEnabled(boolean registerTableProcedureEnabled)
    {
        this.registerTableProcedureEnabled = registerTableProcedureEnabled;
        return this;
    }
}
