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
package io.hudimor.adapter.hudi0;

import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodiePayloadProps;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.SpillableMapUtils;
import org.apache.hudi.common.util.collection.Pair;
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
 * Merges the versions of a key as the compactor of Hudi 0.15 does. The connector's class {@code UserMerge} describes the arguments.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi's interfaces have raw types.
public final class Hudi0Merge
        implements BiFunction<String, List<Object>, Optional<byte[]>>
{
    private static final Integer NO_ORDERING = 0;

    private final Schema schema;
    private final TypedProperties properties = new TypedProperties();
    private final @Nullable String orderingField;
    private final String payloadClass;
    private final HoodieRecordMerger againstBase;
    private final HoodieRecordMerger amongLogRecords;

    public Hudi0Merge(String schema, Properties table, List<String> orderingFields, Optional<String> payloadClass, Optional<String> mergerClass)
    {
        this.schema = new Schema.Parser().setValidateDefaults(false).parse(schema);
        this.payloadClass = payloadClass.orElse(OverwriteWithLatestAvroPayload.class.getName());
        // The choice is left to the user's Hudi jars. Those of 0.15 pass over a merger of Avro records, and take the payload.
        this.againstBase = HoodieRecordUtils.createRecordMerger("", EngineType.SPARK, mergerClass.stream().toList(), table.getProperty(HoodieTableConfig.RECORD_MERGER_STRATEGY.key()));
        this.amongLogRecords = HoodieRecordUtils.mergerToPreCombineMode(againstBase);
        this.orderingField = orderingFields.isEmpty() ? null : String.join(",", orderingFields);
        properties.putAll(table);
        if (orderingField != null) {
            properties.setProperty(HoodiePayloadProps.PAYLOAD_ORDERING_FIELD_PROP_KEY, orderingField);
        }
    }

    @Override
    public Optional<byte[]> apply(String key, List<Object> versions)
    {
        try {
            HoodieRecord survivor = null;
            for (Object version : versions.subList(1, versions.size())) {
                survivor = version instanceof byte[] record ? foldRecord(survivor, record) : foldDelete(survivor, key, ((List<?>) version).getFirst());
            }
            Optional<byte[]> base = (Optional<byte[]>) versions.getFirst();
            return base.isPresent() ? update(key, base.get(), requireNonNull(survivor)) : insert(key, requireNonNull(survivor));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private HoodieRecord foldRecord(@Nullable HoodieRecord held, byte[] bytes)
            throws IOException
    {
        boolean hasOperation = schema.getField(HoodieRecord.OPERATION_METADATA_FIELD) != null;
        HoodieRecord incoming = SpillableMapUtils.convertToHoodieRecordPayload(HoodieAvroUtils.bytesToAvro(bytes, schema), payloadClass, orderingField, hasOperation);
        if (held == null) {
            return incoming;
        }
        HoodieRecord merged = amongLogRecords.merge(held, schema, incoming, schema, properties).get().getLeft();
        return merged.getData() == held.getData() ? held : merged.newInstance(incoming.getKey(), incoming.getOperation());
    }

    /**
     * Hudi settles a delete without the user's class. It loses only to a higher value of the same Java class.
     */
    private HoodieRecord foldDelete(@Nullable HoodieRecord held, String key, @Nullable Object value)
    {
        Comparable ordering = switch (value) {
            case null -> NO_ORDERING;
            case CharBuffer text -> new Utf8(text.toString());
            default -> HoodieAvroUtils.unwrapAvroValueWrapper(HoodieAvroUtils.wrapValueIntoAvro((Comparable<?>) value));
        };
        if (held != null && !ordering.equals(NO_ORDERING)) {
            Comparable heldOrdering = held.getOrderingValue(schema, properties);
            if (heldOrdering != null && heldOrdering.getClass() == ordering.getClass() && heldOrdering.compareTo(ordering) > 0) {
                return held;
            }
        }
        return SpillableMapUtils.generateEmptyPayload(key, "", ordering, payloadClass);
    }

    private Optional<byte[]> update(String key, byte[] base, HoodieRecord survivor)
            throws IOException
    {
        GenericRecord stored = HoodieAvroUtils.bytesToAvro(base, schema);
        Option<Pair<HoodieRecord, Schema>> merged = againstBase.merge(new HoodieAvroIndexedRecord(stored), schema, survivor, schema, properties);
        if (!merged.isPresent()) {
            return Optional.empty();
        }
        HoodieRecord row = merged.get().getLeft();
        if (row.shouldIgnore(merged.get().getRight(), properties)) {
            return Optional.of(base);
        }
        // If the class returns the stored record, Hudi drops the incoming one, and its operation with it.
        boolean keepsStored = row.getData() == stored;
        return encode(key, row, merged.get().getRight(), keepsStored ? HoodieOperation.INSERT : survivor.getOperation());
    }

    private Optional<byte[]> insert(String key, HoodieRecord survivor)
            throws IOException
    {
        return survivor.shouldIgnore(schema, properties) ? Optional.empty() : encode(key, survivor, schema, survivor.getOperation());
    }

    private Optional<byte[]> encode(String key, HoodieRecord row, Schema rowSchema, HoodieOperation operation)
            throws IOException
    {
        if (HoodieOperation.isDelete(operation) || row.isDelete(rowSchema, properties)) {
            return Optional.empty();
        }
        IndexedRecord values = ((HoodieAvroIndexedRecord) row.toIndexedRecord(rowSchema, properties).get()).getData();
        GenericRecord record = values.getSchema().equals(schema) ? (GenericRecord) values : HoodieAvroUtils.rewriteRecordWithNewSchema(values, schema);
        // Filters on the stored key rely on the class not changing it.
        record.put(HoodieRecord.RECORD_KEY_METADATA_FIELD, key);
        return Optional.of(HoodieAvroUtils.avroToBytes(record));
    }
}
