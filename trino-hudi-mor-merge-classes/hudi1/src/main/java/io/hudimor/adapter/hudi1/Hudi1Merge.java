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
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.AvroRecordContext;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.avro.HoodieAvroWrapperUtils;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieAvroRecord;
import org.apache.hudi.common.model.HoodieAvroRecordMerger;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecords;
import org.apache.hudi.common.table.read.DeleteContext;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.OrderingValues;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiFunction;

import static java.util.Objects.requireNonNull;

/**
 * Merges the versions of a key as the file group reader of Hudi 1.2 does. The connector's class {@code UserMerge} describes the arguments.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi's interfaces have raw types.
public final class Hudi1Merge
        implements BiFunction<String, List<Object>, Optional<byte[]>>
{
    private final HoodieSchema schema;
    private final Schema avroSchema;
    private final GenericDatumReader<IndexedRecord> reader;
    private final TypedProperties properties;
    private final List<String> orderingFields;
    // This is empty where a merger class takes the payload's place.
    private final Optional<String> payloadClass;
    private final HoodieRecordMerger merger;
    private final AvroRecordContext context;
    private final DeleteContext deletes;

    public Hudi1Merge(String schema, Properties table, List<String> orderingFields, Optional<String> payloadClass, Optional<String> mergerClass)
    {
        this.schema = HoodieSchema.fromAvroSchema(new Schema.Parser().setValidateDefaults(false).parse(schema));
        this.avroSchema = this.schema.toAvroSchema();
        this.reader = new GenericDatumReader<>(avroSchema);
        this.orderingFields = orderingFields;
        this.payloadClass = payloadClass.filter(_ -> mergerClass.isEmpty());
        this.merger = mergerClass.map(HoodieRecordUtils::loadRecordMerger).orElseGet(HoodieAvroRecordMerger::new);
        HoodieTableConfig config = new HoodieTableConfig();
        config.setAll(table);
        this.properties = ConfigUtils.supplementOrderingFields(ConfigUtils.getMergeProps(TypedProperties.copy(table), config), orderingFields);
        this.payloadClass.ifPresent(name -> properties.setProperty(HoodieAvroRecordMerger.PAYLOAD_CLASS_PROP, name));
        this.context = new DirectFieldContext(config, payloadClass.orElse(null));
        this.deletes = new DeleteContext(properties, this.schema).withReaderSchema(this.schema);
    }

    @Override
    public Optional<byte[]> apply(String key, List<Object> versions)
    {
        try {
            BufferedRecord<IndexedRecord> survivor = null;
            for (Object version : versions.subList(1, versions.size())) {
                survivor = fold(survivor, version instanceof byte[] record ? decode(record, true) : delete(key, (List<?>) version));
            }
            Optional<byte[]> base = (Optional<byte[]>) versions.getFirst();
            if (base.isEmpty()) {
                return insert(requireNonNull(survivor)).map(row -> encode(key, row));
            }
            BufferedRecord<IndexedRecord> merged = merger.merge(decode(base.get(), false), survivor, context, properties);
            return merged.isDelete() ? Optional.empty() : Optional.of(encode(key, merged.getRecord()));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Hudi keeps the held version if the class returns its row. Otherwise an entry of a delete block wins, whatever the class returns.
     */
    private BufferedRecord<IndexedRecord> fold(@Nullable BufferedRecord<IndexedRecord> held, BufferedRecord<IndexedRecord> incoming)
            throws IOException
    {
        if (held == null) {
            return incoming;
        }
        BufferedRecord<IndexedRecord> merged = merger.merge(held, incoming, context, properties);
        if (merged.getRecord() == held.getRecord()) {
            return held;
        }
        return incoming.getRecord() == null ? incoming : merged;
    }

    private Optional<IndexedRecord> insert(BufferedRecord<IndexedRecord> survivor)
            throws IOException
    {
        if (survivor.isDelete() || payloadClass.isEmpty()) {
            return survivor.isDelete() ? Optional.empty() : Optional.of(survivor.getRecord());
        }
        HoodieSchema rowSchema = context.getSchemaFromBufferRecord(survivor);
        HoodieAvroRecord payload = new HoodieAvroRecord<>(null, HoodieRecordUtils.loadPayload(payloadClass.get(), (GenericRecord) survivor.getRecord(), survivor.getOrderingValue()));
        if (payload.shouldIgnore(rowSchema, properties)) {
            return Optional.empty();
        }
        HoodieRecord<?> rewritten = payload.rewriteRecordWithNewSchema(rowSchema, properties, schema);
        return Optional.of(rewritten.toIndexedRecord(schema, properties).map(HoodieRecord::getData).orElse(survivor.getRecord()));
    }

    private BufferedRecord<IndexedRecord> decode(byte[] bytes, boolean mayMarkDelete)
            throws IOException
    {
        IndexedRecord record = reader.read(null, HoodieAvroUtils.getBinaryDecoder(bytes, 0, bytes.length));
        return BufferedRecords.fromEngineRecord(record, schema, context, orderingFields, mayMarkDelete && context.isDeleteRecord(record, deletes));
    }

    private BufferedRecord<IndexedRecord> delete(String key, List<?> values)
    {
        Comparable[] ordering = values.stream().map(Hudi1Merge::orderingValue).toArray(Comparable[]::new);
        return BufferedRecords.fromDeleteRecord(DeleteRecord.create(key, "", OrderingValues.create(ordering)), context);
    }

    private static Comparable orderingValue(@Nullable Object value)
    {
        return switch (value) {
            case null -> OrderingValues.getDefault();
            case CharBuffer text -> text.toString();
            default -> HoodieAvroWrapperUtils.unwrapAvroValueWrapper(HoodieAvroWrapperUtils.wrapValueIntoAvro((Comparable<?>) value));
        };
    }

    private byte[] encode(String key, IndexedRecord values)
    {
        GenericRecord record = values.getSchema().equals(avroSchema) ? (GenericRecord) values : HoodieAvroUtils.rewriteRecordWithNewSchema(values, avroSchema);
        // Filters on the stored key rely on the class not changing it.
        record.put(HoodieRecord.RECORD_KEY_METADATA_FIELD, key);
        return HoodieAvroUtils.avroToBytes(record);
    }
}
