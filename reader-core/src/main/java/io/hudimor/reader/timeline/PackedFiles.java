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
package io.hudimor.reader.timeline;

import com.google.common.base.Strings;
import com.google.common.collect.ForwardingListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.timeline.CommitMetadata.ChangeLogs;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import org.jspecify.annotations.Nullable;

import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.timeline.PackedRecords.readNumber;
import static io.hudimor.reader.timeline.PackedRecords.readText;
import static io.hudimor.reader.timeline.PackedRecords.writeNumber;
import static io.hudimor.reader.timeline.PackedRecords.writeText;
import static java.util.Objects.requireNonNull;

/**
 * The files of a commit by partition, packed into about 40 bytes each. Only the partition that is asked for is unpacked. Immutable.
 * <p>
 * The file names of one commit differ mostly in their leading UUID. The text after the UUID is therefore stored as its difference
 * from the same text in the commit's first file name.
 */
final class PackedFiles
        extends ForwardingListMultimap<String, WrittenFile>
{
    private static final int INSTANCE_SIZE = instanceSize(PackedFiles.class);
    private static final Pattern LEADING_UUID = Pattern.compile("(\\.?)([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})");
    // One of these tags precedes each file, and says how its name starts.
    private static final int END_OF_PARTITION = 0;
    private static final int NO_UUID = 1;
    private static final int BARE_UUID = 2;
    private static final int DOTTED_UUID = 3;

    private final PackedRecords partitions;
    private final String firstRest;
    private final int size;
    private final Optional<String> outsideTable;

    private PackedFiles(PackedRecords partitions, String firstRest, int size, Optional<String> outsideTable)
    {
        this.partitions = partitions;
        this.firstRest = firstRest;
        this.size = size;
        this.outsideTable = outsideTable;
    }

    /**
     * Returns a partition whose path leads out of the table's folder, if there is one.
     */
    Optional<String> outsideTable()
    {
        return outsideTable;
    }

    long retainedBytes()
    {
        return INSTANCE_SIZE + partitions.retainedBytes() + estimatedSizeOf(firstRest);
    }

    @Override
    public List<WrittenFile> get(@Nullable String partition)
    {
        ImmutableList.Builder<WrittenFile> files = ImmutableList.builder();
        partitions.find(requireNonNull(partition, "partition is null")).forEach(record -> {
            SliceInput input = partitions.value(record);
            for (int form = input.readByte(); form != END_OF_PARTITION; form = input.readByte()) {
                files.add(new WrittenFile(readName(input, form), readNumber(input), readNumber(input), readNumber(input), readNumber(input), readNumber(input), readChangeLogs(input)));
            }
        });
        return files.build();
    }

    @Override
    public Set<String> keySet()
    {
        return new AbstractSet<>()
        {
            @Override
            public Iterator<String> iterator()
            {
                return partitions.lastOfEachKey().mapToObj(partitions::key).iterator();
            }

            @Override
            public boolean contains(@Nullable Object partition)
            {
                return partition instanceof String name && partitions.find(name).findAny().isPresent();
            }

            @Override
            public int size()
            {
                return partitions.keyCount();
            }
        };
    }

    @Override
    public int size()
    {
        return size;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super WrittenFile> action)
    {
        keySet().forEach(partition -> get(partition).forEach(file -> action.accept(partition, file)));
    }

    /**
     * Unpacks every file. That is slow, so the methods that planning calls are overridden and do not use it.
     */
    @Override
    protected ListMultimap<String, WrittenFile> delegate()
    {
        ImmutableListMultimap.Builder<String, WrittenFile> all = ImmutableListMultimap.builder();
        forEach(all::put);
        return all.build();
    }

    private String readName(SliceInput input, int form)
    {
        StringBuilder name = new StringBuilder(form == DOTTED_UUID ? "." : "");
        if (form != NO_UUID) {
            name.append(new UUID(input.readLong(), input.readLong()));
        }
        return name.append(firstRest, 0, (int) readNumber(input))
                .append(readText(input))
                .append(firstRest, firstRest.length() - (int) readNumber(input), firstRest.length())
                .toString();
    }

    private static Optional<ChangeLogs> readChangeLogs(SliceInput input)
    {
        int count = (int) readNumber(input);
        if (count == 0) {
            return Optional.empty();
        }
        ImmutableList.Builder<ListedFile> logs = ImmutableList.builder();
        for (int index = 0; index < count; index++) {
            logs.add(new ListedFile(readText(input), readNumber(input), ListedFile.UNKNOWN_TIME));
        }
        return Optional.of(new ChangeLogs(logs.build(), readNumber(input)));
    }

    static final class Builder
    {
        private final PackedRecords.Builder partitions;
        private @Nullable String currentPartition;
        private String firstRest = "";
        private int size;
        private Optional<String> outsideTable = Optional.empty();

        Builder(String file)
        {
            this.partitions = new PackedRecords.Builder(file);
        }

        void add(String partition, WrittenFile file)
        {
            if (!partition.equals(currentPartition)) {
                endPartition();
                partitions.start(partition);
                currentPartition = partition;
                if (CommitMetadata.leadsOutOfTable(partition)) {
                    outsideTable = Optional.of(partition);
                }
            }
            SliceOutput output = partitions.output();
            writeName(output, file.name());
            writeNumber(output, file.offset());
            writeNumber(output, file.length());
            writeNumber(output, file.records());
            writeNumber(output, file.rows());
            writeNumber(output, file.inserts());
            writeNumber(output, file.changeLogs().map(logs -> logs.files().size()).orElse(0));
            file.changeLogs().ifPresent(logs -> {
                for (ListedFile log : logs.files()) {
                    writeText(output, log.path());
                    writeNumber(output, log.length());
                }
                writeNumber(output, logs.changes());
            });
            size++;
        }

        PackedFiles build()
        {
            endPartition();
            return new PackedFiles(partitions.build(), firstRest, size, outsideTable);
        }

        private void endPartition()
        {
            if (currentPartition != null) {
                partitions.output().writeByte(END_OF_PARTITION);
            }
        }

        private void writeName(SliceOutput output, String name)
        {
            Matcher leading = LEADING_UUID.matcher(name);
            String rest = name;
            if (leading.lookingAt()) {
                UUID uuid = UUID.fromString(leading.group(2));
                output.writeByte(leading.group(1).isEmpty() ? BARE_UUID : DOTTED_UUID);
                output.writeLong(uuid.getMostSignificantBits());
                output.writeLong(uuid.getLeastSignificantBits());
                rest = name.substring(leading.end());
            }
            else {
                output.writeByte(NO_UUID);
            }
            if (size == 0) {
                firstRest = rest;
            }
            int prefix = Strings.commonPrefix(rest, firstRest).length();
            int suffix = Strings.commonSuffix(rest.substring(prefix), firstRest).length();
            writeNumber(output, prefix);
            writeText(output, rest.substring(prefix, rest.length() - suffix));
            writeNumber(output, suffix);
        }
    }
}
