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
package io.hudimor.reader.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.re2j.Pattern;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.InstantContent;
import io.trino.filesystem.Location;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

/**
 * The files in {@code .hoodie/.bucket_index}: a ring for each partition under consistent hashing, or rules that give each partition its number of buckets. Thread-safe.
 */
final class HashingMetadata
{
    private static final String RINGS = "consistent_hashing_metadata";
    private static final String RULES = "partition_bucket_index_meta/configs";
    private static final int MAX_FILE_BYTES = 16 << 20;

    private final Storage storage;
    private final Location folder;
    private final boolean isEmpty;
    private final ListMultimap<String, ListedFile> filesByFolder;
    private final Supplier<List<CountRules>> rules = Suppliers.memoize(this::readRules);

    private record CountRule(Pattern partitions, int count) {}

    private record CountRules(List<CountRule> rules, int defaultCount)
    {
        int countOf(String partition)
        {
            return rules.stream().filter(rule -> rule.partitions().matcher(partition).find()).findFirst().map(CountRule::count).orElse(defaultCount);
        }
    }

    HashingMetadata(Storage storage, Location table)
    {
        this.storage = storage;
        this.folder = table.appendPath(".hoodie/.bucket_index");
        List<ListedFile> files = storage.listFiles(folder);
        this.isEmpty = files.isEmpty();
        this.filesByFolder = Multimaps.index(
                files.stream()
                        .filter(file -> !file.name().startsWith(".") && (file.name().endsWith(".hashing_meta") || file.name().endsWith(".hashing_config")))
                        .sorted(comparing(ListedFile::name).reversed())
                        .iterator(),
                ListedFile::folder);
    }

    boolean isEmpty()
    {
        return isEmpty;
    }

    /**
     * Returns the numbers of buckets that a partition can have. Hudi writes a new rule before the commit that applies it, so each rule counts.
     */
    Set<Integer> counts(String partition)
    {
        return rules.get().stream().map(version -> version.countOf(partition)).collect(toImmutableSet());
    }

    /**
     * Returns those of a partition's file groups that a ring names and gives none of the hashes.
     * A file group keeps its stretch of the ring for life, so any ring that names it serves.
     */
    Set<String> groupsWithout(Set<Integer> hashes, String partition, Set<String> fileIds)
    {
        Set<String> unplaced = new HashSet<>(fileIds);
        Set<String> without = new HashSet<>();
        for (ListedFile file : filesByFolder.get(partition.isEmpty() ? RINGS : RINGS + "/" + partition)) {
            if (unplaced.isEmpty()) {
                break;
            }
            NavigableMap<Integer, String> ring = new TreeMap<>();
            for (JsonNode node : read(file).path("nodes")) {
                checkArgument(node.path("value").canConvertToInt(), "a node has no place on the ring");
                ring.put(node.path("value").intValue(), node.path("fileIdPrefix").asText() + "-0");
            }
            Set<String> holders = hashes.stream().map(hash -> requireNonNullElse(ring.ceilingEntry(hash), ring.firstEntry()).getValue()).collect(toImmutableSet());
            for (String fileId : ring.values()) {
                if (unplaced.remove(fileId) && !holders.contains(fileId)) {
                    without.add(fileId);
                }
            }
        }
        return without;
    }

    private List<CountRules> readRules()
    {
        return filesByFolder.get(RULES).stream().map(this::read).map(HashingMetadata::parseRules).collect(toImmutableList());
    }

    private static CountRules parseRules(JsonNode config)
    {
        checkArgument(config.path("rule").asText().equalsIgnoreCase("regex"), "the kind of rule is unknown");
        List<CountRule> rules = new ArrayList<>();
        for (String rule : Splitter.on(';').trimResults().omitEmptyStrings().split(config.path("expressions").asText(""))) {
            List<String> parts = Splitter.on(',').trimResults().splitToList(rule);
            checkArgument(parts.size() == 2, "a rule is no pattern and number");
            // RE2 matches in linear time, so no pattern in a table can hang the coordinator.
            rules.add(new CountRule(Pattern.compile(parts.getFirst()), Integer.parseInt(parts.getLast())));
        }
        return new CountRules(rules, config.path("defaultBucketNumber").asInt());
    }

    private JsonNode read(ListedFile file)
    {
        FileBytes bytes = storage.open(folder, file);
        if (bytes.length() > MAX_FILE_BYTES) {
            throw overLimit(bytes.name(), "the size in bytes", bytes.length(), MAX_FILE_BYTES);
        }
        return InstantContent.parse(bytes.name(), Storage.readWhole(bytes));
    }
}
