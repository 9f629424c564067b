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

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.AssertTrue;
import org.jspecify.annotations.Nullable;

import java.util.regex.Pattern;

public final class WarehouseConfig
{
    public static final String WAREHOUSE = "hudi.warehouse";

    private static final Pattern COMMENT = Pattern.compile("\\s([#!;]|--)|#\\s");

    private @Nullable String warehouse;

    public @Nullable String getWarehouse()
    {
        return warehouse;
    }

    @Config(WAREHOUSE)
    @ConfigDescription("Location of a folder of schemas, a folder of tables, or one table")
    public WarehouseConfig setWarehouse(@Nullable String warehouse)
    {
        this.warehouse = warehouse;
        return this;
    }

    // A properties file keeps the comment in the value, and a folder that is absent lists as empty.
    @AssertTrue(message = "hudi.warehouse has a comment after its value. Move the comment to a line of its own, or, if it is part of the folder's name, end the value with a slash")
    public boolean isWarehouseWithoutComment()
    {
        return warehouse == null || warehouse.endsWith("/") || !COMMENT.matcher(warehouse).find();
    }

    @AssertTrue(message = "hudi.warehouse must be a location such as s3://bucket/folder or local:///folder, with no empty, . or .. part in its path")
    public boolean isWarehouseValid()
    {
        if (warehouse == null) {
            return true;
        }
        try {
            String path = TableEntry.parseFolder(warehouse).path();
            return path.isEmpty() || Splitter.on('/').splitToStream(path).noneMatch(ImmutableSet.of("", ".", "..")::contains);
        }
        catch (IllegalArgumentException _) {
            return false;
        }
    }
}
