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
package io.hudimor.reader.storage;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.SliceInput;
import org.apache.avro.io.BinaryData;
import org.junit.jupiter.api.Test;

import java.util.Random;

import static io.airlift.slice.Slices.wrappedBuffer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestVarints
{
    @Test
    void testAgreesWithAvro()
    {
        Random random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            long number = random.nextLong() >> random.nextInt(Long.SIZE);
            byte[] encoded = new byte[10];
            int length = BinaryData.encodeLong(number, encoded, 0);

            SliceInput input = wrappedBuffer(encoded).getInput();
            long unsigned = Varints.read(input::readByte, IllegalStateException::new);
            assertThat(Varints.decodeZigZag(unsigned)).isEqualTo(number);
            assertThat(input.position()).isEqualTo(length);

            DynamicSliceOutput output = new DynamicSliceOutput(0);
            Varints.write(output, unsigned);
            assertThat(output.slice()).isEqualTo(wrappedBuffer(encoded, 0, length));
        }
    }

    @Test
    void testEndlessNumber()
    {
        assertThat(Varints.readAtMostNineBytes(() -> -1)).isEqualTo(-1);
        assertThatThrownBy(() -> Varints.read(() -> -1, () -> new IllegalStateException("too long"))).hasMessage("too long");
    }
}
