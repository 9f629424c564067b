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
package io.hudimor.plugin;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.hudimor.reader.scan.MergeClasses;
import jakarta.validation.constraints.AssertTrue;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The properties for tables that have a payload or merger class of their own.
 */
public class MergeClassConfig
{
    private List<String> aliases = ImmutableList.of();
    private List<Path> folders = ImmutableList.of();
    private List<String> mergerClasses = ImmutableList.of();

    public List<String> getPayloadClassAliases()
    {
        return aliases;
    }

    @Config("hudi.payload-class-aliases")
    @ConfigDescription("Payload classes that merge as a standard one does, each as com.example.Payload=DefaultHoodieRecordPayload")
    public MergeClassConfig setPayloadClassAliases(List<String> aliases)
    {
        this.aliases = ImmutableList.copyOf(aliases);
        return this;
    }

    public List<Path> getMergeClassFolders()
    {
        return folders;
    }

    @Config("hudi.merge-class-folders")
    @ConfigDescription("Local folders, each with the jars of payload or merger classes and of the Hudi release that they are built for")
    public MergeClassConfig setMergeClassFolders(List<Path> folders)
    {
        this.folders = ImmutableList.copyOf(folders);
        return this;
    }

    public List<String> getRecordMergerClasses()
    {
        return mergerClasses;
    }

    @Config("hudi.record-merger-classes")
    @ConfigDescription("Merger classes in those folders, among which a table's strategy id chooses")
    public MergeClassConfig setRecordMergerClasses(List<String> mergerClasses)
    {
        this.mergerClasses = ImmutableList.copyOf(mergerClasses);
        return this;
    }

    @AssertTrue(message = "hudi.payload-class-aliases must name each class once, as com.example.Payload=DefaultHoodieRecordPayload, with one of Hudi's standard payloads on the right")
    public boolean isEachAliasValid()
    {
        try {
            return parseAliases().entrySet().stream().allMatch(alias -> !MergeClasses.isStandardPayload(alias.getKey()) && MergeClasses.isStandardPayload(alias.getValue()));
        }
        catch (IllegalArgumentException _) {
            return false;
        }
    }

    @AssertTrue(message = "Each of hudi.merge-class-folders must be a folder on this node")
    public boolean isEachFolderPresent()
    {
        return folders.stream().allMatch(Files::isDirectory);
    }

    @AssertTrue(message = "hudi.merge-class-folders needs the zip trino-hudi-mor-merge-classes, unpacked into Trino's plugin folder")
    public boolean isAdapterInstalled()
    {
        return folders.isEmpty() || Files.isDirectory(adapters());
    }

    @AssertTrue(message = "hudi.record-merger-classes needs hudi.merge-class-folders")
    public boolean isEachMergerLoadable()
    {
        return mergerClasses.isEmpty() || !folders.isEmpty();
    }

    MergeClasses toMergeClasses()
    {
        return new MergeClasses(parseAliases(), folders, mergerClasses, adapters());
    }

    private Map<String, String> parseAliases()
    {
        return Splitter.on(',').omitEmptyStrings().withKeyValueSeparator(Splitter.on('=').trimResults()).split(String.join(",", aliases));
    }

    private static Path adapters()
    {
        try {
            return Path.of(MergeClassConfig.class.getProtectionDomain().getCodeSource().getLocation().toURI()).resolveSibling("merge-classes");
        }
        catch (URISyntaxException e) {
            throw new IllegalStateException("Cannot find the plugin's folder", e);
        }
    }
}
