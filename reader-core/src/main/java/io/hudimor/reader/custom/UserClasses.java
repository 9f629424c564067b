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
package io.hudimor.reader.custom;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.table.TableDescriptor;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;

import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiFunction;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_MERGE;
import static java.util.Objects.requireNonNullElse;

/**
 * The payload and merger classes that an administrator has installed. Thread-safe.
 */
public final class UserClasses
        implements AutoCloseable
{
    public static final UserClasses NONE = new UserClasses(Path.of(""), ImmutableList.of(), ImmutableList.of());

    private static final String PAYLOAD = "org.apache.hudi.common.model.HoodieRecordPayload";
    private static final String MERGER = "org.apache.hudi.common.model.HoodieRecordMerger";

    private final List<ClassFolder> folders;
    private final List<String> mergerClasses;

    /**
     * @param adapters the folder of the connector's jars that call Hudi's interfaces
     * @param mergerClasses the candidates for a table's merger, of which the table stores only an id
     */
    public UserClasses(Path adapters, List<Path> folders, List<String> mergerClasses)
    {
        this.folders = folders.stream().map(folder -> new ClassFolder(folder, adapters)).collect(toImmutableList());
        this.mergerClasses = ImmutableList.copyOf(mergerClasses);
    }

    public boolean isEmpty()
    {
        return folders.isEmpty();
    }

    /**
     * Returns the merge of a table for one thread, or refuses the table if no folder has its class.
     */
    public UserMerge open(TableDescriptor table, MergeRule rule)
    {
        boolean isHudi0 = rule.fill() == MergeRule.Fill.BY_USER_CLASS_OF_HUDI_0;
        Optional<String> payload = MergeRules.payloadClass(table.properties());
        Optional<String> strategy = MergeRules.userStrategy(table.properties());
        if (!table.properties().storesRecordKeys()) {
            throw MergeRules.refusal(table.location(), "a merge class of its own but no stored record keys");
        }
        for (ClassFolder folder : folders) {
            if (!folder.hasRelease(isHudi0) || !payload.map(folder::has).orElse(true)) {
                continue;
            }
            List<String> candidates = strategy.isEmpty() ? ImmutableList.of() : mergerClasses.stream().filter(folder::has).collect(toImmutableList());
            String subject = strategy.isEmpty() ? payload.orElseThrow() : String.join(" or ", candidates);
            try (ThreadContextClassLoader _ = new ThreadContextClassLoader(folder.loader())) {
                checkInterface(table, folder, payload.stream().toList(), PAYLOAD);
                checkInterface(table, folder, candidates, MERGER);
                Optional<String> merger = strategy.isEmpty() ? Optional.empty() : findMerger(folder, candidates, strategy.get());
                if (merger.isPresent() == strategy.isPresent()) {
                    return new UserMerge(table, merger.orElse(subject), folder.loader(), newAdapter(table, folder, isHudi0, payload, merger));
                }
            }
            catch (ReflectiveOperationException | LinkageError e) {
                throw UserMerge.failure(table.location(), subject, e instanceof InvocationTargetException ? requireNonNullElse(e.getCause(), e) : e);
            }
        }
        String wanted = strategy.map("a class of hudi.record-merger-classes that merges Avro records under the strategy %s"::formatted).orElseGet(() -> "the payload class " + payload.orElseThrow());
        throw new TrinoException(HUDI_UNSUPPORTED_MERGE, "Table %s has log files, and needs %s. No folder of hudi.merge-class-folders has it beside the jars of Hudi %s. Add such a folder on every node"
                .formatted(table.location(), wanted, isHudi0 ? "0.15" : "1.2"));
    }

    @Override
    public void close()
    {
        folders.forEach(ClassFolder::close);
    }

    private static void checkInterface(TableDescriptor table, ClassFolder folder, List<String> classNames, String interfaceName)
            throws ClassNotFoundException
    {
        for (String name : classNames) {
            if (!folder.implementsInterface(name, interfaceName)) {
                throw MergeRules.refusal(table.location(), "the class %s in %s that does not implement %s".formatted(name, folder, interfaceName));
            }
        }
    }

    private static Optional<String> findMerger(ClassFolder folder, List<String> candidates, String strategy)
            throws ReflectiveOperationException
    {
        Class<?> mergers = folder.loader().loadClass(MERGER);
        for (String name : candidates) {
            Object merger = folder.loader().loadClass(name).getConstructor().newInstance();
            if (strategy.equals(mergers.getMethod("getMergingStrategy").invoke(merger)) && String.valueOf(mergers.getMethod("getRecordType").invoke(merger)).equals("AVRO")) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }

    @SuppressWarnings("unchecked") // The adapters share only the JDK's types with the connector.
    private static BiFunction<String, List<Object>, Optional<byte[]>> newAdapter(TableDescriptor table, ClassFolder folder, boolean isHudi0, Optional<String> payload, Optional<String> merger)
            throws ReflectiveOperationException
    {
        Properties properties = new Properties();
        properties.putAll(table.properties().values());
        return (BiFunction<String, List<Object>, Optional<byte[]>>) folder.loader().loadClass(isHudi0 ? "io.hudimor.adapter.hudi0.Hudi0Merge" : "io.hudimor.adapter.hudi1.Hudi1Merge")
                .getConstructor(String.class, Properties.class, List.class, Optional.class, Optional.class)
                .newInstance(table.schema(), properties, table.properties().orderingFields(), payload, merger);
    }
}
