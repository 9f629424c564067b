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

import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecords;

/**
 * A user's merger for Hudi 1.2.
 */
public class UnionMerger
        implements HoodieRecordMerger
{
    @Override
    public <T> BufferedRecord<T> merge(BufferedRecord<T> older, BufferedRecord<T> newer, RecordContext<T> context, TypedProperties properties)
    {
        if (older.isDelete() || newer.isDelete()) {
            return newer;
        }
        HoodieSchema schema = context.getSchemaFromBufferRecord(newer);
        GenericRecord union = TagUnion.of(context.convertToAvroRecord(older.getRecord(), context.getSchemaFromBufferRecord(older)), context.convertToAvroRecord(newer.getRecord(), schema));
        return BufferedRecords.fromEngineRecord(context.convertAvroRecord(union), schema, context, newer.getOrderingValue(), newer.getRecordKey(), false);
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

    /**
     * Hudi's Spark reader takes only a merger of its own record type.
     */
    public static class ForSpark
            extends UnionMerger
    {
        @Override
        public HoodieRecord.HoodieRecordType getRecordType()
        {
            return HoodieRecord.HoodieRecordType.SPARK;
        }
    }
}
