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
package io.hudimor.reader.testing;

import io.hudimor.reader.error.HudiErrorCode;
import io.trino.spi.TrinoException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

public final class Refusals
{
    private Refusals() {}

    public static void assertRefused(HudiErrorCode code, ThrowingCallable action, String... messageParts)
    {
        assertThatThrownBy(action)
                .isInstanceOfSatisfying(TrinoException.class, error -> assertThat(error.getErrorCode().getName()).as(error.getMessage()).isEqualTo(code.name()))
                .hasMessageContainingAll(messageParts);
    }
}
