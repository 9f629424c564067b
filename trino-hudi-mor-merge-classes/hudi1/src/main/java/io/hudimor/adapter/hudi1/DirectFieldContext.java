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
package io.hudimor.adapter.hudi1;

import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.AvroRecordContext;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.jspecify.annotations.Nullable;

/**
 * Takes a top-level field straight from its record. Hudi's own context wraps the record's whole schema again for each value, which costs more than the merge.
 */
@SuppressWarnings({"serial", "unchecked"}) // No context is serialized, and the superclass returns a raw type.
final class DirectFieldContext
        extends AvroRecordContext
{
    DirectFieldContext(HoodieTableConfig config, @Nullable String payloadClass)
    {
        super(config, payloadClass);
    }

    @Override
    public Object getValue(IndexedRecord record, HoodieSchema schema, String name)
    {
        Schema.Field field = record.getSchema().getField(name);
        return field == null ? super.getValue(record, schema, name) : record.get(field.pos());
    }
}
