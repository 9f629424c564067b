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
package io.hudimor.corpus.example;

import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

import java.util.Collection;
import java.util.stream.Stream;

/**
 * What the merger of each Hudi release does with two rows: it takes the later one, with the {@code tags} of both in the order of their first appearance.
 */
final class TagUnion
{
    static final String STRATEGY = "5f0c7c0e-3f6b-4c53-9a55-7a1f0d6b2e11";

    private TagUnion() {}

    static GenericRecord of(GenericRecord earlier, GenericRecord later)
    {
        GenericRecord union = new GenericData.Record(later.getSchema());
        later.getSchema().getFields().forEach(field -> union.put(field.pos(), later.get(field.pos())));
        union.put("tags", Stream.of(earlier, later).flatMap(row -> ((Collection<?>) row.get("tags")).stream()).map(Object::toString).distinct().toList());
        return union;
    }
}
