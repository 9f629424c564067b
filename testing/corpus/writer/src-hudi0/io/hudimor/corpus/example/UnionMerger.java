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

import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.HoodieAvroRecord;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;

import java.io.IOException;

/**
 * A user's merger for Hudi 0.15.
 */
public class UnionMerger
        implements HoodieRecordMerger
{
    @Override
    public Option<Pair<HoodieRecord, Schema>> merge(HoodieRecord older, Schema oldSchema, HoodieRecord newer, Schema newSchema, TypedProperties properties)
            throws IOException
    {
        if (older.isDelete(oldSchema, properties) || newer.isDelete(newSchema, properties)) {
            return Option.of(Pair.of(newer, newSchema));
        }
        GenericRecord union = TagUnion.of(values(older, oldSchema, properties), values(newer, newSchema, properties));
        return Option.of(Pair.of(new HoodieAvroRecord<>(newer.getKey(), new OverwriteWithLatestAvroPayload(union, newer.getOrderingValue(newSchema, properties))), newSchema));
    }

    @Override
    public HoodieRecord.HoodieRecordType getRecordType()
    {
        return HoodieRecord.HoodieRecordType.AVRO;
    }

    @Override
    public String getMergingStrategy()
    {
        return TagUnion.STRATEGY;
    }

    private static GenericRecord values(HoodieRecord<?> record, Schema schema, TypedProperties properties)
            throws IOException
    {
        return (GenericRecord) record.toIndexedRecord(schema, properties).get().getData();
    }
}
