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
package io.hudimor.corpus.nativelog;

import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecord.HoodieRecordType;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.util.collection.ArrayComparable;
import org.apache.hudi.common.util.collection.ClosableIterator;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The content of a native log file, made from one inline block.
 *
 * @param kind {@code log} or {@code deletes}
 */
record NativeLog(String kind, Schema schema, List<GenericRecord> rows, Map<String, String> header)
{
    private static final String POSITIONS = "RECORD_POSITIONS";
    private static final String POSITIONS_BASE = "BASE_FILE_INSTANT_TIME_OF_RECORD_POSITIONS";

    static NativeLog of(HoodieLogBlock block, List<String> orderingFields)
            throws IOException
    {
        Map<String, String> header = new HashMap<>();
        block.getLogBlockHeader().forEach((name, value) -> header.put(name.name(), value));
        header.put("VERSION", "2");
        Schema schema = new Schema.Parser().parse(header.get("SCHEMA"));
        List<GenericRecord> rows = new ArrayList<>();
        if (block instanceof HoodieDeleteBlock deletes) {
            schema = deleteSchema(schema, orderingFields);
            for (DeleteRecord delete : deletes.getRecordsToDelete()) {
                rows.add(deleteRow(delete, schema));
            }
        }
        else {
            try (ClosableIterator<HoodieRecord<GenericRecord>> records = ((HoodieDataBlock) block).getRecordIterator(HoodieRecordType.AVRO)) {
                records.forEachRemaining(record -> rows.add(record.getData()));
            }
        }

        if (header.containsKey(POSITIONS) && header.containsKey(POSITIONS_BASE)) {
            // Inline blocks are sorted by position. Native files need not be, so reverse them to catch a reader that sorts.
            List<Long> positions = new ArrayList<>();
            block.getRecordPositions().forEach(position -> positions.add(0, position));
            Collections.reverse(rows);
            header.put(POSITIONS, encodePositions(positions));
        }
        else {
            header.remove(POSITIONS);
            header.remove(POSITIONS_BASE);
        }
        return new NativeLog(block instanceof HoodieDeleteBlock ? "deletes" : "log", schema, rows, header);
    }

    private static Schema deleteSchema(Schema table, List<String> orderingFields)
    {
        List<Schema.Field> fields = new ArrayList<>();
        fields.add(new Schema.Field("_hoodie_record_key", Schema.create(Schema.Type.STRING)));
        for (String name : orderingFields) {
            Schema type = table.getField(name).schema();
            Schema required = type.isUnion() ? type.getTypes().stream().filter(branch -> !branch.isNullable()).findFirst().orElseThrow() : type;
            fields.add(new Schema.Field(name, Schema.createUnion(Schema.create(Schema.Type.NULL), required), null, Schema.Field.NULL_DEFAULT_VALUE));
        }
        return Schema.createRecord("hudi_delete_log_record", null, null, false, fields);
    }

    private static GenericRecord deleteRow(DeleteRecord delete, Schema schema)
    {
        GenericRecord row = new GenericData.Record(schema);
        row.put(0, delete.getRecordKey());
        Object ordering = delete.getOrderingValue();
        // The int 0 of a delete by key alone becomes null.
        if (ordering != null && !ordering.equals(0)) {
            List<?> values = ordering instanceof ArrayComparable several ? several.getValues() : List.of(ordering);
            for (int index = 1; index < schema.getFields().size(); index++) {
                row.put(index, values.get(index - 1));
            }
        }
        if (!GenericData.get().validate(schema, row)) {
            throw new IllegalArgumentException(row + " does not fit " + schema);
        }
        return row;
    }

    private static String encodePositions(List<Long> positions)
    {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(positions.size()).array());
        for (long position : positions) {
            long rest = position;
            for (; rest >= 0x80; rest >>>= 7) {
                bytes.write((int) (rest & 0x7F) | 0x80);
            }
            bytes.write((int) rest);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
