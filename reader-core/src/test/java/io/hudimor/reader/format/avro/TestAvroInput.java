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
package io.hudimor.reader.format.avro;

import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

import java.util.Arrays;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestAvroInput
{
    @Test
    void testItemsOfNoBytesCannotOutnumberTheBytes()
    {
        // Blocks of 60 nulls each
        byte[] record = new byte[1000];
        Arrays.fill(record, 0, 900, (byte) 120);
        assertThatThrownBy(() -> new AvroInput(record, 0, record.length).skip(Schema.createArray(Schema.create(Schema.Type.NULL)), 0))
                .hasMessage("a record counts more items than it has bytes");
    }

    @Test
    void testNestedItemsOfOneByte()
    {
        // [[], [0, 0, 0], []]
        byte[] record = {6, 0, 6, 0, 0, 0, 0, 0, 0};
        AvroInput input = new AvroInput(record, 0, record.length);
        input.skip(Schema.createArray(Schema.createArray(Schema.create(Schema.Type.INT))), 0);
        assertThat(input.position()).isEqualTo(record.length);
    }
}
