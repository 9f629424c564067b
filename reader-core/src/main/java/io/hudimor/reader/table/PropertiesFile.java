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
import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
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
    // An editor can put the three bytes of a UTF-8 byte order mark before the first key.
    private static final CharMatcher BYTE_ORDER_MARK = CharMatcher.anyOf(new String("\uFEFF".getBytes(UTF_8), ISO_8859_1));
    private static final CharMatcher PLAIN_ASCII = CharMatcher.ascii().and(CharMatcher.isNot('\0'));
    private static final Duration PAUSE = Duration.ofMillis(100);

    // Only these keys are kept. Any other could be a secret that a writer left here, and properties travel in query plans.
    private static final Pattern NEEDED = Pattern.compile(
            "hoodie\\.(table|timeline|record\\.merge|compaction\\.(payload|record)|populate|meta\\.fields|database|archivelog|(deltastreamer\\.)?keygen|bootstrap"
                    + "|datasource\\.write\\.(hive_style_partitioning|partitionpath|drop|slash)|index\\.type|bucket\\.index)(\\..*)?");

    private PropertiesFile() {}

    public static boolean exists(Storage storage, Location table)
    {
        return NAMES.stream().anyMatch(name -> storage.exists(table.appendPath(name)));
    }

    /**
     * Returns the table's properties, or empty if there is no table at this location.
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
                    if (fault.isEmpty()) {
                        fault = Optional.of("%s cannot be used: %s%s".formatted(table.appendPath(name), e.getMessage(), encodingHint(content.orElseThrow())));
                    }
                }
            }
            // An update can remove the backup between our two reads, so absence needs a second look too.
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
        // This is the call that Hudi makes, so both see the same values.
        properties.load(content.getInput());
        Map<String, String> values = new HashMap<>();
        for (String name : properties.stringPropertyNames()) {
            String key = BYTE_ORDER_MARK.trimLeadingFrom(name);
            if (NEEDED.matcher(key).matches()) {
                values.put(key, CharMatcher.whitespace().trimFrom(properties.getProperty(name)));
            }
        }
        checkArgument(values.containsKey("hoodie.table.name"), "it has no hoodie.table.name");
        TableProperties table = new TableProperties(values);
        table.get("hoodie.table.checksum").ifPresent(checksum -> checkArgument(checksum.equals(checksum(table)), "hoodie.table.checksum does not match the table's name"));
        return table;
    }

    private static String encodingHint(Slice content)
    {
        if (PLAIN_ASCII.matchesAllOf(content.toString(ISO_8859_1))) {
            return "";
        }
        return ". It is not plain ASCII, as Hudi writes it. If an editor saved it as UTF-16 or UTF-8, save it as ISO-8859-1";
    }

    private static String checksum(TableProperties table)
    {
        CRC32 checksum = new CRC32();
        checksum.update((table.get("hoodie.database.name").orElse("") + "." + table.get("hoodie.table.name").orElse("")).getBytes(UTF_8));
        return Long.toString(checksum.getValue());
    }
}
