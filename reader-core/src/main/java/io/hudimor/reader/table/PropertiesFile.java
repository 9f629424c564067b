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
package io.hudimor.reader.table;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Reads {@code hoodie.properties}, which a writer updates by way of a backup copy.
 */
public final class PropertiesFile
{
    private static final List<String> NAMES = ImmutableList.of(".hoodie/hoodie.properties", ".hoodie/hoodie.properties.backup");
    private static final int MAX_BYTES = 16 << 20;
    private static final int ATTEMPTS = 3;
    private static final Duration PAUSE = Duration.ofMillis(100);

    // Anything else could be a secret that a writer left here, and has no business in a query plan
    private static final Pattern NEEDED = Pattern.compile(
            "hoodie\\.(table|timeline|record\\.merge|compaction\\.(payload|record)|populate|meta\\.fields|database|archivelog|(deltastreamer\\.)?keygen|bootstrap"
                    + "|datasource\\.write\\.(hive_style_partitioning|partitionpath|drop|slash)|index\\.type|bucket\\.index)(\\..*)?");

    private PropertiesFile() {}

    public static boolean exists(Storage storage, Location table)
    {
        return NAMES.stream().anyMatch(name -> storage.exists(table.appendPath(name)));
    }

    /**
     * Empty if there is no table at this location.
     */
    public static Optional<TableProperties> read(Storage storage, Location table)
    {
        for (int attempt = 1; ; attempt++) {
            Optional<String> fault = Optional.empty();
            for (String name : NAMES) {
                Optional<Slice> content = storage.readIfExists(table.appendPath(name), MAX_BYTES);
                try {
                    if (content.isPresent()) {
                        return Optional.of(parse(content.get()));
                    }
                }
                catch (IOException | IllegalArgumentException e) {
                    fault = fault.or(() -> Optional.of("%s cannot be used: %s".formatted(table.appendPath(name), e.getMessage())));
                }
            }
            // An update can remove the backup between our two reads, so absence needs a second look too
            if (fault.isEmpty() && attempt > 1) {
                return Optional.empty();
            }
            if (attempt == ATTEMPTS) {
                throw new TrinoException(HUDI_INVALID_METADATA, fault.orElseThrow() + ". Put back an intact copy, or repair it with Hudi");
            }
            if (fault.isPresent()) {
                sleepUninterruptibly(PAUSE);
            }
        }
    }

    private static TableProperties parse(Slice content)
            throws IOException
    {
        Properties properties = new Properties();
        properties.load(new StringReader(decode(content)));
        Map<String, String> values = new HashMap<>();
        for (String key : properties.stringPropertyNames()) {
            if (NEEDED.matcher(key).matches()) {
                values.put(key, CharMatcher.whitespace().trimFrom(properties.getProperty(key)));
            }
        }
        checkArgument(values.containsKey("hoodie.table.name"), "it has no hoodie.table.name");
        TableProperties table = new TableProperties(values);
        table.get("hoodie.table.checksum").ifPresent(checksum -> checkArgument(checksum.equals(checksum(table)), "hoodie.table.checksum does not match the table's name"));
        return table;
    }

    /**
     * Hudi writes ASCII, but editors add byte order marks and save other letters as UTF-8 or UTF-16.
     */
    private static String decode(Slice content)
    {
        int mark = content.length() < Short.BYTES ? 0 : content.getUnsignedShort(0);
        if (mark == 0xFEFF || mark == 0xFFFE) {
            return content.toString(StandardCharsets.UTF_16);
        }
        String text = content.toString(Utf8.isWellFormed(content.getBytes()) ? UTF_8 : ISO_8859_1);
        return CharMatcher.is('\uFEFF').trimLeadingFrom(text);
    }

    private static String checksum(TableProperties table)
    {
        CRC32 checksum = new CRC32();
        checksum.update((table.get("hoodie.database.name").orElse("") + "." + table.get("hoodie.table.name").orElse("")).getBytes(UTF_8));
        return Long.toString(checksum.getValue());
    }
}
