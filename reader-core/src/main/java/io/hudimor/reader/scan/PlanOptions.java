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
package io.hudimor.reader.scan;

import com.google.common.collect.ImmutableMap;
import io.airlift.units.DataSize;
import io.hudimor.reader.index.BucketSettings;

import java.util.List;
import java.util.Map;

/**
 * How one query wants a scan planned.
 *
 * @param withLogs false to read base files alone; incremental and change scans always read logs
 * @param maxTaskSize a file slice larger than this is divided among several tasks
 * @param writerProperties the options of the table's writer, as far as a catalog knows them
 */
public record PlanOptions(Pruning pruning, boolean withLogs, boolean usesMetadataTable, DataSize maxTaskSize, Map<String, String> writerProperties)
{
    public PlanOptions
    {
        writerProperties = BucketSettings.among(writerProperties);
    }

    /**
     * Returns the options of a writer with a bucket index. Without hashed fields, all fields of the record key are hashed.
     */
    public static Map<String, String> bucketIndex(int count, List<String> hashFields)
    {
        return ImmutableMap.of(BucketSettings.INDEX_TYPE, "BUCKET", BucketSettings.COUNT, Integer.toString(count), BucketSettings.HASH_FIELDS, String.join(",", hashFields));
    }
}
