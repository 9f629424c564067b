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
package io.hudimor.reader.plan;

import io.hudimor.reader.error.HudiErrorCode;
import io.hudimor.reader.finding.FindingCode;
import io.hudimor.reader.finding.FindingStatus;
import io.trino.spi.TrinoException;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_MERGE_CLASS_FAILED;
import static io.hudimor.reader.finding.FindingStatus.ADVISORY;
import static io.hudimor.reader.finding.FindingStatus.BLOCKED;
import static io.hudimor.reader.finding.FindingStatus.INCOMPLETE;
import static io.hudimor.reader.finding.FindingStatus.REVIEW_REQUIRED;

/**
 * What a check of a table can find. A finding that stands for a refusal has the name of that error, without its prefix.
 */
enum TableFinding
        implements FindingCode
{
    UNSUPPORTED_TABLE(BLOCKED),
    UNSUPPORTED_MERGE(BLOCKED),
    UNSUPPORTED_FILE(BLOCKED),
    INCOMPATIBLE_SCHEMA(BLOCKED),
    INVALID_METADATA(BLOCKED),
    CORRUPT_FILE(BLOCKED),
    MISSING_FILE(BLOCKED),
    EXCEEDED_LIMIT(BLOCKED),
    RESTORE_IN_PROGRESS(BLOCKED),
    UNSUPPORTED_COLUMN(REVIEW_REQUIRED),
    /**
     * The table has no logs today, but could not be read once it has.
     */
    UNSUPPORTED_FUTURE_MERGE(REVIEW_REQUIRED),
    METADATA_TABLE_DISAGREES(REVIEW_REQUIRED),
    CHECK_FAILED(INCOMPLETE),
    SLICES_NOT_CHECKED(INCOMPLETE),
    METADATA_TABLE_UNUSABLE(ADVISORY),
    INDEX_NOT_TRUSTED(ADVISORY),
    FOLDERS_DO_NOT_PRUNE(ADVISORY),
    BUCKETS_DO_NOT_PRUNE(ADVISORY),
    LOGS_WITHOUT_POSITIONS(ADVISORY),
    COMPACTION_DEBT(ADVISORY),
    WRITE_PENDING_FOR_LONG(ADVISORY),
    READABLE(ADVISORY);

    private final FindingStatus status;

    TableFinding(FindingStatus status)
    {
        this.status = status;
    }

    static TableFinding of(TrinoException failure)
    {
        return switch (HudiErrorCode.of(failure).orElse(null)) {
            case HUDI_UNSUPPORTED_TABLE -> UNSUPPORTED_TABLE;
            case HUDI_UNSUPPORTED_MERGE, HUDI_MERGE_CLASS_FAILED -> UNSUPPORTED_MERGE;
            case HUDI_UNSUPPORTED_FILE -> UNSUPPORTED_FILE;
            case HUDI_INCOMPATIBLE_SCHEMA -> INCOMPATIBLE_SCHEMA;
            case HUDI_INVALID_METADATA -> INVALID_METADATA;
            case HUDI_CORRUPT_FILE -> CORRUPT_FILE;
            case HUDI_MISSING_FILE -> MISSING_FILE;
            case HUDI_EXCEEDED_LIMIT -> EXCEEDED_LIMIT;
            case HUDI_RESTORE_IN_PROGRESS -> RESTORE_IN_PROGRESS;
            case null, default -> CHECK_FAILED;
        };
    }

    @Override
    public String code()
    {
        return name();
    }

    @Override
    public FindingStatus status()
    {
        return status;
    }
}
