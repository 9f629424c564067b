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
package io.hudimor.reader.format;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Longs;
import io.airlift.slice.Slice;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.predicate.TupleDomain;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

/**
 * The time to decode one record of an Avro log block. The block is handmade, with Avro's own encoder.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@OperationsPerInvocation(BenchmarkLogDecoder.RECORDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class BenchmarkLogDecoder
{
    static final int RECORDS = 50_000;

    private static final AvroSchemas.Parsed SCHEMA = AvroSchemas.parse(
            "benchmark",
            """
            {"type": "record", "name": "item", "fields": [
                {"name": "_hoodie_commit_time", "type": ["null", "string"]},
                {"name": "_hoodie_commit_seqno", "type": ["null", "string"]},
                {"name": "_hoodie_record_key", "type": ["null", "string"]},
                {"name": "_hoodie_partition_path", "type": ["null", "string"]},
                {"name": "_hoodie_file_name", "type": ["null", "string"]},
                {"name": "id", "type": "long"},
                {"name": "quantity", "type": ["null", "int"]},
                {"name": "price", "type": ["null", {"type": "fixed", "name": "price", "size": 6, "logicalType": "decimal", "precision": 12, "scale": 2}]},
                {"name": "weight", "type": ["null", "double"]},
                {"name": "shipped", "type": ["null", {"type": "int", "logicalType": "date"}]},
                {"name": "note", "type": ["null", "string"]},
                {"name": "ts", "type": "long"}]}
            """);

    @Param({"_hoodie_record_key+ts", "quantity+price+shipped", "id+quantity+price+weight+shipped+note+ts"})
    public String columns = "";

    private Slice content = EMPTY_SLICE;
    private List<Field> fields = ImmutableList.of();

    @Setup
    public void setup()
            throws IOException
    {
        fields = Splitter.on('+').splitToStream(columns).map(name -> SCHEMA.storedType().field(name).orElseThrow()).collect(toImmutableList());
        GenericDatumWriter<GenericRecord> writer = new GenericDatumWriter<>(SCHEMA.schema());
        ByteArrayDataOutput block = ByteStreams.newDataOutput();
        Random random = new Random(1);
        for (int index = 0; index < RECORDS; index++) {
            ByteArrayOutputStream encoded = new ByteArrayOutputStream();
            writer.write(randomRecord(random), EncoderFactory.get().directBinaryEncoder(encoded, null));
            block.writeInt(encoded.size());
            block.write(encoded.toByteArray());
        }
        content = wrappedBuffer(block.toByteArray());
    }

    @Benchmark
    public void decode(Blackhole blackhole)
    {
        ColumnarFile block = new AvroRecords(FileBytes.inMemory("benchmark", content), SCHEMA, RECORDS);
        try (BatchReader reader = block.read(fields, block.rowGroups(), TupleDomain.all())) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                blackhole.consume(batch.page().getPage());
            }
        }
    }

    private static GenericRecord randomRecord(Random random)
    {
        long id = random.nextInt(4_000_000);
        Schema price = AvroSchemas.withoutNull(SCHEMA.schema().getField("price").schema());
        GenericRecord record = new GenericData.Record(SCHEMA.schema());
        record.put("_hoodie_commit_time", "20260101000000000");
        record.put("_hoodie_commit_seqno", "20260101000000000_0_" + id);
        record.put("_hoodie_record_key", String.valueOf(id));
        record.put("_hoodie_partition_path", "region=r0");
        record.put("_hoodie_file_name", new UUID(1, 1) + "-0");
        record.put("id", id);
        record.put("quantity", random.nextInt(50));
        record.put("price", new GenericData.Fixed(price, Arrays.copyOfRange(Longs.toByteArray(random.nextInt(10_000_000)), Long.BYTES - price.getFixedSize(), Long.BYTES)));
        record.put("weight", random.nextDouble());
        record.put("shipped", 8000 + random.nextInt(2500));
        record.put("note", random.nextInt(10) == 0 ? null : "note " + random.nextInt(1_000_000));
        record.put("ts", random.nextLong(1L << 40));
        return record;
    }
}
