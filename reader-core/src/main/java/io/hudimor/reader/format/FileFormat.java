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
package io.hudimor.reader.format;

import com.google.common.base.CaseFormat;
import com.google.common.base.Enums;
import io.hudimor.reader.format.lance.LanceFile;
import io.hudimor.reader.format.orc.OrcFile;
import io.hudimor.reader.format.parquet.ParquetFile;
import io.hudimor.reader.storage.FileBytes;

import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.util.Locale.ENGLISH;

public enum FileFormat
{
    PARQUET,
    ORC,
    HFILE,
    LANCE;

    public static FileFormat ofExtension(String file, String extension)
    {
        return Enums.getIfPresent(FileFormat.class, extension.toUpperCase(ENGLISH)).toJavaUtil()
                .orElseThrow(() -> unsupported(file, "the %s format".formatted(CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, extension))));
    }

    public ColumnarFile open(FileBytes file, FormatOptions options)
    {
        return switch (this) {
            case PARQUET -> ParquetFile.open(file, options);
            case ORC -> new OrcFile(isSmall(file, options) ? file.fetched() : file);
            case LANCE -> new LanceFile(file, options);
            case HFILE -> HFileRecords.ofFile(file, options.hfileBlocks());
        };
    }

    public static boolean isSmall(FileBytes file, FormatOptions options)
    {
        return file.length() <= options.parquet().getSmallFileThreshold().toBytes();
    }
}
