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
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.util.Option;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Properties;

/**
 * A user's payload that sums the column {@code hits}. If the table has a column {@code trail}, that shows which call combined which versions.
 */
public class SummingPayload
        extends OverwriteWithLatestAvroPayload
{
    public SummingPayload(GenericRecord record, Comparable ordering)
    {
        super(record, ordering);
    }

    public SummingPayload(Option<GenericRecord> record)
    {
        super(record);
    }

    @Override
    public OverwriteWithLatestAvroPayload preCombine(OverwriteWithLatestAvroPayload older, Schema schema, Properties properties)
    {
        try {
            Option<IndexedRecord> earlier = older.getInsertValue(schema);
            Option<IndexedRecord> later = getInsertValue(schema);
            return earlier.isPresent() && later.isPresent() ? new SummingPayload(sum(earlier.get(), later.get(), "(%s+%s)"), orderingVal) : this;
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Option<IndexedRecord> combineAndGetUpdateValue(IndexedRecord current, Schema schema)
            throws IOException
    {
        return schema == null ? Option.empty() : getInsertValue(schema).map(later -> sum(current, later, "[%s+%s]"));
    }

    private static GenericRecord sum(IndexedRecord earlierValues, IndexedRecord laterValues, String trail)
    {
        GenericRecord earlier = (GenericRecord) earlierValues;
        GenericRecord later = (GenericRecord) laterValues;
        GenericRecord sum = new GenericData.Record(later.getSchema());
        later.getSchema().getFields().forEach(field -> sum.put(field.pos(), later.get(field.pos())));
        sum.put("hits", Math.addExact((Long) earlier.get("hits"), (Long) later.get("hits")));
        if (sum.hasField("trail")) {
            sum.put("trail", trail.formatted(earlier.get("trail"), later.get("trail")));
        }
        return sum;
    }
}
