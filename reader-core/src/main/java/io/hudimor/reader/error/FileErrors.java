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

import io.trino.parquet.crypto.ParquetCryptoException;
import io.trino.spi.TrinoException;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.base.Throwables.getCausalChain;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_CORRUPT_FILE;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_EXCEEDED_LIMIT;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_MISSING_FILE;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_STORAGE_ERROR;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_FILE;
import static java.util.Objects.requireNonNullElse;

/**
 * Failures that concern one file. Each names the file, the cause and the way out.
 */
public final class FileErrors
{
    private static final Pattern NOT_OPENED = Pattern.compile(" \\((Permission denied|Operation not permitted|Too many open files.*|Input/output error|Stale file handle)\\)$");

    private FileErrors() {}

    public static TrinoException corrupt(String file, String cause)
    {
        return new TrinoException(HUDI_CORRUPT_FILE, "File %s is damaged: %s. Put back an intact copy, or restore the table to a savepoint".formatted(file, cause));
    }

    /**
     * Turns whatever a decoder threw into an error that names the file. Our own errors, such as a storage failure underneath it, pass through.
     */
    public static TrinoException undecodable(String file, Exception failure)
    {
        for (Throwable cause : getCausalChain(failure)) {
            if (cause instanceof TrinoException ours && HudiErrorCode.of(ours).isPresent()) {
                return ours;
            }
            if (cause instanceof ParquetCryptoException) {
                return undecryptable(file, describe((Exception) cause));
            }
        }
        TrinoException error = corrupt(file, describe(failure));
        error.addSuppressed(failure);
        return error;
    }

    public static TrinoException unsupported(String file, String feature)
    {
        return new TrinoException(HUDI_UNSUPPORTED_FILE, "File %s uses %s, which this connector cannot read. Rewrite the file with Hudi, by compaction or clustering, without it".formatted(file, feature));
    }

    public static TrinoException undecryptable(String file, String cause)
    {
        return new TrinoException(HUDI_UNSUPPORTED_FILE, "File %s uses Parquet encryption, and cannot be decrypted: %s. Give every node its keys, and set pme.environment-key-retriever.enabled"
                .formatted(file, cause));
    }

    public static TrinoException overLimit(String file, String subject, long found, long limit)
    {
        return new TrinoException(HUDI_EXCEEDED_LIMIT, "In %s, %s is %s, and the limit is %s. If the file is intact, compact the table or write smaller files".formatted(file, subject, found, limit));
    }

    public static TrinoException unreadable(String file, IOException failure)
    {
        if (isMissingFile(failure)) {
            return new TrinoException(
                    HUDI_MISSING_FILE,
                    "File %s is gone. If Hudi's cleaner removed it while the query ran, run the query again, or have the cleaner retain more commits".formatted(file),
                    failure);
        }
        return new TrinoException(HUDI_STORAGE_ERROR, "Cannot read %s: %s. Check the storage and the catalog's access to it".formatted(file, StoreReason.of(failure)), failure);
    }

    public static boolean isMissingFile(Exception failure)
    {
        // The JDK throws FileNotFoundException for any local file that it cannot open, and appends the system's reason.
        return (failure instanceof FileNotFoundException || failure instanceof NoSuchFileException) &&
                getCausalChain(failure).stream().noneMatch(cause -> NOT_OPENED.matcher(nullToEmpty(cause.getMessage())).find());
    }

    private static String describe(Exception failure)
    {
        return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    }
}
