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
package io.hudimor.reader.testing;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the classes that compiled code mentions. Each is spelled out in the constant pool, whether in code, signatures or annotations.
 */
public final class ClassReferences
{
    private static final Pattern CLASS_NAME = Pattern.compile("(?:io/hudimor|io/trino|com/google/inject|jakarta/inject)/[\\w/$]+");

    private ClassReferences() {}

    /**
     * Maps each class of the member's module to the classes of this project, Trino and Guice that it mentions.
     */
    public static SetMultimap<String, String> inModuleOf(Class<?> member)
            throws IOException, URISyntaxException
    {
        ImmutableSetMultimap.Builder<String, String> references = ImmutableSetMultimap.builder();
        try (Stream<Path> files = Files.walk(Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
                ClassModel model = ClassFile.of().parse(file);
                for (PoolEntry entry : model.constantPool()) {
                    if (entry instanceof Utf8Entry text) {
                        CLASS_NAME.matcher(text.stringValue()).results().forEach(match -> references.put(model.thisClass().asInternalName(), match.group()));
                    }
                }
            }
        }
        return references.build();
    }
}
