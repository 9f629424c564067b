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
package io.hudimor.reader.error;

import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;

import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.ErrorType.EXTERNAL;
import static io.trino.spi.ErrorType.INSUFFICIENT_RESOURCES;
import static io.trino.spi.ErrorType.USER_ERROR;

public enum HudiErrorCode
        implements ErrorCodeSupplier
{
    HUDI_UNSUPPORTED_TABLE(0, USER_ERROR),
    HUDI_UNSUPPORTED_MERGE(1, USER_ERROR),
    HUDI_UNSUPPORTED_FILE(2, USER_ERROR),
    HUDI_INCOMPATIBLE_SCHEMA(3, USER_ERROR),
    HUDI_INVALID_METADATA(4, EXTERNAL),
    HUDI_CORRUPT_FILE(5, EXTERNAL),
    HUDI_MISSING_FILE(6, EXTERNAL),
    HUDI_STORAGE_ERROR(7, EXTERNAL),
    HUDI_EXCEEDED_LIMIT(8, USER_ERROR),
    HUDI_EXCEEDED_MERGE_MEMORY(9, INSUFFICIENT_RESOURCES),
    HUDI_SPILL_FAILED(10, INSUFFICIENT_RESOURCES),
    HUDI_HISTORY_UNAVAILABLE(20, USER_ERROR),
    HUDI_HISTORY_RESTORED(21, USER_ERROR),
    HUDI_COMMIT_PENDING(22, EXTERNAL),
    HUDI_EXCEEDED_PLANNING_MEMORY(30, INSUFFICIENT_RESOURCES),
    HUDI_RESTORE_IN_PROGRESS(11, EXTERNAL),
    HUDI_MERGE_CLASS_FAILED(12, USER_ERROR);

    private static final int ERROR_CODE_BASE = 0x0570_0000;

    private final int code;
    private final ErrorType type;

    HudiErrorCode(int code, ErrorType type)
    {
        this.code = ERROR_CODE_BASE + code;
        this.type = type;
    }

    /**
     * Returns the code of a failure that this connector raised, or empty for any other failure.
     */
    public static Optional<HudiErrorCode> of(TrinoException failure)
    {
        return Stream.of(values()).filter(code -> code.isCodeOf(failure)).findFirst();
    }

    public boolean isCodeOf(TrinoException failure)
    {
        return failure.getErrorCode().getCode() == code;
    }

    @Override
    public ErrorCode toErrorCode()
    {
        return new ErrorCode(code, name(), type);
    }
}
