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
package io.hudimor.reader.storage;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_EXCEEDED_PLANNING_MEMORY;

/**
 * Lists the files below a folder. Trino's file systems list only recursively, so a part is left out by starting after it or stopping before it.
 * That takes a store that lists in the order of paths. Any other is listed whole.
 */
record FileListing(TrinoFileSystem fileSystem, Location folder)
{
    private static final Set<String> ORDERED_SCHEMES = ImmutableSet.of("s3", "s3a", "s3n", "gs", "abfs", "abfss", "wasb", "wasbs", "hdfs");
    // This matches the directory buckets of S3, and their access points.
    private static final Pattern UNORDERED_BUCKET = Pattern.compile(".*--xa?-s3");
    private static final int PAGE_ENTRIES = 1_000;
    // A listed file takes about 500 bytes until its slice is built, so the listings that run at once stay within a quarter of the heap.
    private static final long MAX_LISTED_FILES = Runtime.getRuntime().maxMemory() / 2_000;
    private static final AtomicLong LISTED_FILES = new AtomicLong();
    // This text sorts after every name that Hudi gives. Trino asks S3 to start before the last letter of a bound, so one tilde would not do.
    private static final String PAST_ALL_NAMES = "~~";
    private static final String PAST_DIGITS = ":";

    interface Selection
    {
        List<ListedFile> from(FileListing listing)
                throws IOException;
    }

    List<ListedFile> all()
            throws IOException
    {
        ImmutableList.Builder<ListedFile> files = ImmutableList.builder();
        long count = 0;
        try {
            for (FileIterator entries = fileSystem.listFiles(folder); entries.hasNext(); ) {
                count++;
                if (LISTED_FILES.incrementAndGet() > MAX_LISTED_FILES) {
                    throw new TrinoException(HUDI_EXCEEDED_PLANNING_MEMORY, "Listing %s takes the listings on this node past %s files. Have Hudi keep a metadata table, filter by partition, or give the coordinator a larger heap"
                            .formatted(folder, MAX_LISTED_FILES));
                }
                files.add(relative(entries.next()));
            }
        }
        finally {
            LISTED_FILES.addAndGet(-count);
        }
        return files.build();
    }

    List<ListedFile> numbered()
            throws IOException
    {
        ImmutableList.Builder<ListedFile> files = ImmutableList.builder();
        boolean ordered = isOrdered();
        boolean foundAny = false;
        String previous = "";
        for (FileIterator entries = ordered ? fileSystem.listFilesStartingFrom(folder, "." + PAST_ALL_NAMES) : fileSystem.listFiles(folder); entries.hasNext(); ) {
            ListedFile file = relative(entries.next());
            String path = file.path();
            ordered &= previous.compareTo(path) < 0;
            if (path.compareTo("0") >= 0 && path.compareTo(PAST_DIGITS) < 0) {
                files.add(file);
                foundAny = true;
            }
            else if (ordered && foundAny && previous.compareTo(PAST_DIGITS) >= 0) {
                // It takes a numbered path and two later ones to see that a store which only imitates one of these keeps their order.
                break;
            }
            previous = path;
        }
        return files.build();
    }

    List<ListedFile> except(String prefix)
            throws IOException
    {
        ImmutableList.Builder<ListedFile> files = ImmutableList.builder();
        boolean ordered = isOrdered();
        String previous = "";
        FileIterator entries = fileSystem.listFiles(folder);
        for (long count = 1; entries.hasNext(); count++) {
            ListedFile file = relative(entries.next());
            ordered &= previous.compareTo(file.path()) < 0;
            previous = file.path();
            if (!file.path().startsWith(prefix)) {
                files.add(file);
            }
            else if (ordered && count % PAGE_ENTRIES == 0) {
                // A new listing costs no more here than the next page would.
                entries = fileSystem.listFilesStartingFrom(folder, prefix + PAST_ALL_NAMES);
                ordered = false;
            }
        }
        return files.build();
    }

    private boolean isOrdered()
    {
        return ORDERED_SCHEMES.contains(folder.scheme().orElse("")) && !UNORDERED_BUCKET.matcher(folder.host().orElse("")).matches();
    }

    private ListedFile relative(FileEntry entry)
            throws IOException
    {
        // Only paths are compared, as a file system may answer with another scheme than it was asked with.
        String parent = folder.path();
        int start = parent.isEmpty() || parent.endsWith("/") ? parent.length() : parent.length() + 1;
        String path = entry.location().path();
        if (!path.startsWith(parent) || (start > 0 && !path.startsWith("/", start - 1))) {
            throw new IOException("its listing holds %s, so the location is not in normal form".formatted(entry.location()));
        }
        return new ListedFile(path.substring(start), entry.length(), entry.lastModified().toEpochMilli());
    }
}
