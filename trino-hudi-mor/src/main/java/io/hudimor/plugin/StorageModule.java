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

import com.google.inject.Binder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.hudimor.plugin.catalog.WarehouseConfig;
import io.trino.filesystem.cache.CacheKeyProvider;
import io.trino.filesystem.manager.FileSystemConfig;
import io.trino.filesystem.manager.FileSystemModule;
import io.trino.spi.connector.ConnectorContext;

import java.util.Optional;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;

/**
 * Trino's file systems and its file cache.
 */
final class StorageModule
        extends AbstractConfigurationAwareModule
{
    private final String catalogName;
    private final ConnectorContext context;

    StorageModule(String catalogName, ConnectorContext context)
    {
        this.catalogName = catalogName;
        this.context = context;
    }

    @Override
    protected void setup(Binder binder)
    {
        install(new FileSystemModule(catalogName, context, false));
        newOptionalBinder(binder, CacheKeyProvider.class).setBinding().to(HudiCacheKeyProvider.class).in(SINGLETON);

        FileSystemConfig config = buildConfigObject(FileSystemConfig.class);
        String warehouse = getProperties().get(WarehouseConfig.WAREHOUSE);
        if (warehouse != null && !config.isHadoopEnabled()) {
            String scheme = warehouse.contains(":") ? warehouse.substring(0, warehouse.indexOf(':')) : "";
            missingSetting(config, scheme).ifPresent(setting -> binder.addError("No file system is enabled for %s. %s", WarehouseConfig.WAREHOUSE, setting));
        }
    }

    private static Optional<String> missingSetting(FileSystemConfig config, String scheme)
    {
        return switch (scheme) {
            case "s3", "s3a", "s3n" -> unless(config.isS3Enabled(), "Set fs.s3.enabled=true");
            case "abfs", "abfss", "wasb", "wasbs" -> unless(config.isAzureEnabled(), "Set fs.azure.enabled=true");
            case "gs" -> unless(config.isGcsEnabled(), "Set fs.gcs.enabled=true");
            case "local", "file" -> unless(config.isLocalEnabled(), "Set fs.local.enabled=true and local.location=/");
            default -> Optional.of("Start it, without quotes, with s3://, abfs://, gs:// or local://, or set fs.hadoop.enabled=true");
        };
    }

    private static Optional<String> unless(boolean enabled, String advice)
    {
        return enabled ? Optional.empty() : Optional.of(advice);
    }
}
