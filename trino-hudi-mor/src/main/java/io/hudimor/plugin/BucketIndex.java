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

import com.google.common.base.Splitter;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Strings.nullToEmpty;

/**
 * One entry of {@code hudi.bucket-indexes}.
 *
 * @param hashFields is empty if all fields of the record key are hashed
 */
record BucketIndex(SchemaTableName table, int count, List<String> hashFields)
{
    private static final Pattern ENTRY = Pattern.compile("([\\w-]+)\\.([\\w.-]+)\\s*=\\s*([1-9]\\d{0,7})(?:\\s*:\\s*([\\w.]+(?:\\s*\\+\\s*[\\w.]+)*))?");

    static BucketIndex parse(String text)
    {
        Matcher entry = ENTRY.matcher(text.strip());
        checkArgument(entry.matches(), "Each entry of hudi.bucket-indexes must be schema.table=buckets or schema.table=buckets:field+field");
        return new BucketIndex(
                new SchemaTableName(entry.group(1), entry.group(2)),
                Integer.parseInt(entry.group(3)),
                Splitter.on('+').trimResults().omitEmptyStrings().splitToList(nullToEmpty(entry.group(4))));
    }
}
