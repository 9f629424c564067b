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
package io.hudimor.plugin.flink;

import java.util.Arrays;
import java.util.Optional;

import static io.hudimor.plugin.flink.SinkFindingCode.PR2_WRITE_PATH_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.PR3_WRITE_PATH_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.PR4_WRITE_PATH_UNSUPPORTED;
import static java.util.Objects.requireNonNull;

enum ContractSchema
{
    APPEND_ONLY(1, "COPY_ON_WRITE", "insert", PR2_WRITE_PATH_UNSUPPORTED),
    MUTABLE_COPY_ON_WRITE(2, "COPY_ON_WRITE", "upsert", PR3_WRITE_PATH_UNSUPPORTED),
    MUTABLE_MERGE_ON_READ(3, "MERGE_ON_READ", "upsert", PR4_WRITE_PATH_UNSUPPORTED);

    private final long number;
    private final String tableType;
    private final String operation;
    private final SinkFindingCode unsupportedWritePath;

    ContractSchema(long number, String tableType, String operation, SinkFindingCode unsupportedWritePath)
    {
        this.number = number;
        this.tableType = requireNonNull(tableType, "tableType is null");
        this.operation = requireNonNull(operation, "operation is null");
        this.unsupportedWritePath = requireNonNull(unsupportedWritePath, "unsupportedWritePath is null");
    }

    static Optional<ContractSchema> withNumber(long number)
    {
        return Arrays.stream(values()).filter(schema -> schema.number == number).findFirst();
    }

    boolean mutable()
    {
        return this != APPEND_ONLY;
    }

    String tableType()
    {
        return tableType;
    }

    String operation()
    {
        return operation;
    }

    SinkFindingCode unsupportedWritePath()
    {
        return unsupportedWritePath;
    }
}
