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
package io.hudimor.reader.slice;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Comparator.comparing;

/**
 * The parts of a base or log file's name.
 *
 * @param version 0 for a base file
 * @param format the file's extension; empty for an inline log
 */
public record DataFileName(Kind kind, String fileId, String instant, int version, String writeToken, String format)
{
    /**
     * The order in which the logs of one file group apply.
     */
    static final Comparator<DataFileName> LOG_ORDER = comparing(DataFileName::instant)
            .thenComparingInt(DataFileName::version)
            .thenComparing(DataFileName::writeToken)
            .thenComparing(DataFileName::kind);

    private static final String TOKEN = "(\\d+-\\d+-\\d+)";
    private static final Pattern INLINE_LOG = Pattern.compile("\\.([^_]+)_(\\d+)\\.log\\.(\\d{1,9})(?:_" + TOKEN + ")?");
    private static final Pattern NATIVE_LOG = Pattern.compile("([^._]+)_" + TOKEN + "_(\\d+)_(\\d{1,9})\\.(log|deletes)\\.([a-z]+)");
    private static final Pattern BASE = Pattern.compile("([^._][^_]*)_([^_]+)_(\\d+)\\.(parquet|orc|hfile|lance|vortex)");

    public enum Kind
    {
        BASE,
        INLINE_LOG,
        NATIVE_DATA,
        NATIVE_DELETES,
    }

    /**
     * Parses a name. Returns empty for change logs, which take no part in a merge, and for files that are not Hudi's.
     */
    public static Optional<DataFileName> parse(String name)
    {
        Matcher log = INLINE_LOG.matcher(name);
        if (log.matches()) {
            return Optional.of(new DataFileName(Kind.INLINE_LOG, log.group(1), log.group(2), Integer.parseInt(log.group(3)), nullToEmpty(log.group(4)), ""));
        }
        Matcher base = BASE.matcher(name);
        if (base.matches()) {
            return Optional.of(new DataFileName(Kind.BASE, base.group(1), base.group(3), 0, base.group(2), base.group(4)));
        }
        Matcher nativeLog = NATIVE_LOG.matcher(name);
        if (nativeLog.matches()) {
            Kind kind = nativeLog.group(5).equals("log") ? Kind.NATIVE_DATA : Kind.NATIVE_DELETES;
            return Optional.of(new DataFileName(kind, nativeLog.group(1), nativeLog.group(3), Integer.parseInt(nativeLog.group(4)), nativeLog.group(2), nativeLog.group(6)));
        }
        return Optional.empty();
    }
}
