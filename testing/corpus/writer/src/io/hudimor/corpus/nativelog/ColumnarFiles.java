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
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.util.AvroOrcUtils;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.parquet.avro.AvroSchemaConverter;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Writes Avro records with footer entries, mapping types as Hudi does for base files.
 */
final class ColumnarFiles
{
    private ColumnarFiles() {}

    static void write(Path file, Schema schema, List<GenericRecord> rows, Map<String, String> footer)
            throws IOException
    {
        org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(file.toUri());
        if (file.toString().endsWith(".orc")) {
            writeOrc(path, HoodieSchema.fromAvroSchema(schema), rows, footer);
            return;
        }
        try (ParquetWriter<GenericRecord> writer = new ParquetBuilder(path, schema, footer).withCompressionCodec(CompressionCodecName.GZIP).build()) {
            for (GenericRecord row : rows) {
                writer.write(row);
            }
        }
    }

    private static void writeOrc(org.apache.hadoop.fs.Path path, HoodieSchema schema, List<GenericRecord> rows, Map<String, String> footer)
            throws IOException
    {
        TypeDescription type = AvroOrcUtils.createOrcSchema(schema);
        try (Writer writer = OrcFile.createWriter(path, OrcFile.writerOptions(new Configuration()).setSchema(type))) {
            VectorizedRowBatch batch = type.createRowBatch(rows.size());
            for (GenericRecord row : rows) {
                for (int column = 0; column < batch.numCols; column++) {
                    AvroOrcUtils.addToVector(type.getChildren().get(column), batch.cols[column], schema.getFields().get(column).schema(), row.get(column), batch.size);
                }
                batch.size++;
            }
            writer.addRowBatch(batch);
            footer.forEach((key, value) -> writer.addUserMetadata(key, ByteBuffer.wrap(value.getBytes(UTF_8))));
        }
    }

    private static final class ParquetBuilder
            extends ParquetWriter.Builder<GenericRecord, ParquetBuilder>
    {
        private final Schema schema;
        private final Map<String, String> footer;

        ParquetBuilder(org.apache.hadoop.fs.Path path, Schema schema, Map<String, String> footer)
        {
            super(path);
            this.schema = schema;
            this.footer = footer;
        }

        @Override
        protected ParquetBuilder self()
        {
            return this;
        }

        @Override
        protected WriteSupport<GenericRecord> getWriteSupport(Configuration configuration)
        {
            return new AvroWriteSupport<>(new AvroSchemaConverter(configuration).convert(schema), schema, GenericData.get())
            {
                @Override
                public FinalizedWriteContext finalizeWrite()
                {
                    return new FinalizedWriteContext(footer);
                }
            };
        }
    }
}
