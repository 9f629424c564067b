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

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.NotNull;
import org.jspecify.annotations.Nullable;

public final class WarehouseConfig
{
    private @Nullable String warehouse;

    @NotNull
    public @Nullable String getWarehouse()
    {
        return warehouse;
    }

    @Config("hudi.warehouse")
    @ConfigDescription("Location of a folder of schemas, a folder of tables, or one table")
    public WarehouseConfig setWarehouse(@Nullable String warehouse)
    {
        this.warehouse = warehouse;
        return this;
    }
}
