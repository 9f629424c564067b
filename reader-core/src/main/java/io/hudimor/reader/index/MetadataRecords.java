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
package io.hudimor.reader.index;

import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.block.Block;
import io.trino.spi.type.BooleanType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

import java.util.List;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The schema of the fields that are read from a metadata table's records. A file's fields are matched to it by name, as in any table.
 */
final class MetadataRecords
{
    static final String SCHEMA = schema().toString();
    private static final Struct TYPE = AvroSchemas.parse("the metadata table's schema", SCHEMA).tableType();
    static final ScanColumn KEY = column("key");

    /**
     * The branches of the union that holds a minimum or a maximum. New releases of Hudi only add branches at the end.
     */
    enum Wrapper
    {
        BOOLEAN, INT, LONG, FLOAT, DOUBLE, BYTES, STRING, DATE, DECIMAL, TIME_MICROS, TIMESTAMP_MICROS, LOCAL_DATE;

        private Schema schema()
        {
            return switch (this) {
                case INT, DATE, LOCAL_DATE -> Schema.create(Schema.Type.INT);
                case LONG, TIMESTAMP_MICROS -> Schema.create(Schema.Type.LONG);
                case DECIMAL -> LogicalTypes.decimal(30, ColumnStats.V1_DECIMAL_SCALE).addToSchema(Schema.create(Schema.Type.BYTES));
                case TIME_MICROS -> LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG));
                case BOOLEAN, FLOAT, DOUBLE, BYTES, STRING -> Schema.create(Schema.Type.valueOf(name()));
            };
        }
    }

    private MetadataRecords() {}

    static ScanColumn column(String dottedPath)
    {
        return TYPE.column(dottedPath).orElseThrow();
    }

    static List<ScanColumn> columns(String payload, String... fields)
    {
        return Stream.of(fields).map(field -> column(payload + "." + field)).collect(toImmutableList());
    }

    static String text(Block block, int position)
    {
        return block.isNull(position) ? "" : VARCHAR.getSlice(block, position).toStringUtf8();
    }

    static boolean isTrue(Block block, int position)
    {
        return !block.isNull(position) && BooleanType.BOOLEAN.getBoolean(block, position);
    }

    private static Schema schema()
    {
        Schema bound = Schema.createUnion(Stream.concat(
                        Stream.of(Schema.create(Schema.Type.NULL)),
                        Stream.of(Wrapper.values()).map(wrapper -> SchemaBuilder.record(wrapper.name() + "_wrapper").fields().name("value").type().optional().type(wrapper.schema()).endRecord()))
                .collect(toImmutableList()));
        Schema file = SchemaBuilder.record("file").fields().optionalLong("size").optionalBoolean("isDeleted").endRecord();
        Schema bloomFilter = SchemaBuilder.record("bloom_filter").fields().optionalBytes("bloomFilter").optionalBoolean("isDeleted").endRecord();
        Schema valueType = SchemaBuilder.record("value_type").fields().optionalInt("typeOrdinal").optionalString("additionalInfo").endRecord();
        Schema stats = SchemaBuilder.record("stats").fields()
                .name("minValue").type(bound).noDefault()
                .name("maxValue").type(bound).noDefault()
                .optionalLong("valueCount")
                .optionalLong("nullCount")
                .optionalBoolean("isDeleted")
                .optionalBoolean("isTightBound")
                .name("valueType").type().optional().type(valueType)
                .endRecord();
        Schema location = SchemaBuilder.record("location").fields()
                .optionalString("partitionName")
                .optionalLong("fileIdHighBits")
                .optionalLong("fileIdLowBits")
                .optionalInt("fileIndex")
                .optionalString("fileId")
                .optionalInt("fileIdEncoding")
                .endRecord();
        Schema secondary = SchemaBuilder.record("secondary").fields().optionalBoolean("isDeleted").endRecord();
        return SchemaBuilder.record("metadata").fields()
                .optionalString("key")
                .name("filesystemMetadata").type().optional().map().values(file)
                .name("BloomFilterMetadata").type().optional().type(bloomFilter)
                .name("ColumnStatsMetadata").type().optional().type(stats)
                .name("recordIndexMetadata").type().optional().type(location)
                .name("SecondaryIndexMetadata").type().optional().type(secondary)
                .endRecord();
    }
}
