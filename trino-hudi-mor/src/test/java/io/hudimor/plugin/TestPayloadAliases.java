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
package io.hudimor.plugin;

import com.google.common.collect.ImmutableMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The product tests run real classes. Here a table's stored class is renamed by hand.
 */
final class TestPayloadAliases
{
    @Test
    void testAlias()
            throws IOException
    {
        Path copy = SharedTrino.scratchCopy("v6_event_time");
        Path properties = copy.resolve(".hoodie/hoodie.properties");
        Files.writeString(properties, Files.readString(properties).replace("org.apache.hudi.common.model.DefaultHoodieRecordPayload", "com.example.AuditedPayload"));
        String line = "com.example.AuditedPayload=DefaultHoodieRecordPayload";
        assertThatThrownBy(() -> SharedTrino.SQL.query("TABLE " + SharedTrino.nameOf(copy))).hasMessageContainingAll("HUDI_UNSUPPORTED_MERGE", "hudi.payload-class-aliases=" + line);

        SqlClient declared = SharedTrino.newCatalog(ImmutableMap.of("hudi.payload-class-aliases", "com.example.Other = AWSDmsAvroPayload, " + line));
        CorpusTable.named("v6_event_time").snapshot().assertReturnedBy(declared, SharedTrino.nameOf(copy));
        assertThat(declared.query("SELECT code FROM scratch.\"%s$findings\"".formatted(copy.getFileName())).lines()).contains("READABLE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"com.example.A", "com.example.A=NoSuchPayload", "a.A=HoodieAvroPayload,a.A=AWSDmsAvroPayload", "HoodieAvroPayload=AWSDmsAvroPayload"})
    void testInvalidAlias(String aliases)
    {
        assertThatThrownBy(() -> SharedTrino.newCatalog(ImmutableMap.of("hudi.payload-class-aliases", aliases))).hasMessageContaining("hudi.payload-class-aliases must name each class once");
    }
}
