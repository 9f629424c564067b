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

import io.hudimor.reader.scan.Scan;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;

/**
 * @param baseFilesOnly whether the name is a metastore's read-optimized entry
 */
public record HudiTableHandle(SchemaTableName name, boolean baseFilesOnly, Scan scan)
        implements ConnectorTableHandle
{
    HudiTableHandle withScan(Scan newScan)
    {
        return new HudiTableHandle(name, baseFilesOnly, newScan);
    }

    @Override
    public String toString()
    {
        StringBuilder text = new StringBuilder(name.toString());
        if (baseFilesOnly) {
            text.append(" read-optimized");
        }
        scan.describe().forEach(trait -> text.append(' ').append(trait));
        return text.toString();
    }
}
