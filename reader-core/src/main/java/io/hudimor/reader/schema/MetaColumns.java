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
package io.hudimor.reader.schema;

import com.google.common.collect.ImmutableList;

import java.util.List;

/**
 * The columns that Hudi adds to a table's own, and those that it gives a meaning.
 */
public final class MetaColumns
{
    public static final String COMMIT_TIME = "_hoodie_commit_time";
    public static final String RECORD_KEY = "_hoodie_record_key";
    public static final String PARTITION_PATH = "_hoodie_partition_path";
    public static final String FILE_NAME = "_hoodie_file_name";
    public static final String OPERATION = "_hoodie_operation";
    public static final String IS_DELETED = "_hoodie_is_deleted";

    public static final List<String> LEADING = ImmutableList.of(COMMIT_TIME, "_hoodie_commit_seqno", RECORD_KEY, PARTITION_PATH, FILE_NAME);

    public static final ScanColumn RECORD_KEY_COLUMN = text(RECORD_KEY);

    private MetaColumns() {}

    public static ScanColumn text(String name)
    {
        return new ScanColumn(name, HudiType.Scalar.STRING);
    }
}
