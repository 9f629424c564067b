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
package io.hudimor.reader.log;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.log.LogBlock.Header;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.slice.LogFile.ByteRange;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.testing.HandmadeLog;
import io.hudimor.reader.testing.HandmadeLog.Delete;
import io.hudimor.reader.timeline.VisibleInstants;
import org.junit.jupiter.api.Test;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_CORRUPT_FILE;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_FILE;
import static io.hudimor.reader.testing.HandmadeLog.deleteBlock;
import static io.hudimor.reader.testing.HandmadeLog.rollbackBlock;
import static io.hudimor.reader.testing.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * On handmade logs. Instants below 100 are archived, and of the others 101 to 105 are completed.
 */
final class TestAdmission
{
    private static final VisibleInstants VISIBLE = new VisibleInstants(ImmutableSet.of("101", "102", "103", "104", "105"), "100", Optional.empty());
    private static final String PENDING = "109";

    @Test
    void testOrderOfFirstAppearance()
    {
        assertThat(admitted(log(data("102"), data("101")), log(data("102"), data("050")))).containsExactly("102", "102", "101", "050");
    }

    @Test
    void testUncommittedAndLaterInstants()
    {
        ScannedLog log = log(data("101"), data(PENDING), data("103"), data("102"));
        assertThat(admitted(log)).containsExactly("101", "103", "102");
        Admission bounded = Admission.of(ImmutableList.of(log), VISIBLE.upTo("102"), false);
        assertThat(bounded.blocks()).map(LogBlock::instant).containsExactly("101", "102");
        assertThat(bounded.visibility()).isEqualTo(ImmutableMap.of("101", true, "102", true, "103", false, PENDING, false));
    }

    @Test
    void testRollbackRemovesOnlyEarlierBlocks()
    {
        Admission admission = admit(log(data("050"), data("101"), data("050")), log(rollbackBlock(PENDING, "050"), rollbackBlock(PENDING, "060")));
        assertThat(admission.blocks()).map(LogBlock::instant).containsExactly("101");
        assertThat(admission.rolledBackBlocks()).isEqualTo(2);
        assertThat(admitted(log(data("050"), data("101"), rollbackBlock(PENDING, "050"), data("050")))).containsExactly("101", "050");
    }

    @Test
    void testLogCompaction()
    {
        assertThat(admitted(log(data("101"), data("102"), data("103"), compacted("104", "102,101")))).containsExactly("104", "103");
        assertThat(admitted(log(data("101"), data("102"), data("103"), compacted("104", "101, 103")))).containsExactly("102", "104");
        assertThat(admitted(log(data("101"), compacted("102", "101"), data("103"), compacted("104", "102,103")))).containsExactly("104");
        assertThat(admitted(log(data("101"), compacted("102", "101"), compacted("103", "101")))).containsExactly("103");
        assertThat(admitted(log(data("101"), data("102"), compacted(PENDING, "101,102")))).containsExactly("101", "102");
        assertThat(admitted(log(data("101"), compacted("102", "101"), rollbackBlock(PENDING, "102")))).containsExactly("101");
    }

    @Test
    void testHarmlessTornBlocks()
    {
        Admission admission = admit(log(data("101"), torn(PENDING), data("102"), torn(PENDING)));
        assertThat(admission.blocks()).map(LogBlock::instant).containsExactly("101", "102");
        assertThat(admission.tornBlocks()).isEqualTo(2);
        assertThat(admitted(log(torn("050")), log(rollbackBlock(PENDING, "050")))).isEmpty();
        assertThat(admitted(log(torn("050"), data("050")))).containsExactly("050");
        assertThat(Admission.of(ImmutableList.of(log(torn("050"))), VISIBLE.upTo("040"), false).tornBlocks()).isEqualTo(1);
        // A failed attempt of a write whose commit names other bytes
        assertThat(admitted(log(torn("101"), data("102")))).containsExactly("102");
        assertThat(admitted(log(data("101"), "#HU".getBytes(UTF_8)))).containsExactly("101");
    }

    @Test
    void testMagicInsideTornBlock()
    {
        byte[] block = HandmadeLog.block(HandmadeLog.DELETES, PENDING, ImmutableMap.of(), "#HUDI# is no block here, nor is #HUDI#".repeat(3).getBytes(UTF_8));
        assertThat(admitted(log(HandmadeLog.torn(block), data("101")))).containsExactly("101");
    }

    @Test
    void testTornCommittedBlocks()
    {
        assertRefused(HUDI_CORRUPT_FILE, () -> admit(log(data("050"), torn("050"))), ".log.", "committed data at offset " + data("050").length);

        byte[] bytes = Bytes.concat(data("101"), torn("102"));
        assertThat(admitted(scan("100", 0, bytes, new ByteRange(0, data("101").length)))).containsExactly("101");
        assertRefused(HUDI_CORRUPT_FILE, () -> admit(scan("100", 0, bytes, new ByteRange(0, data("101").length + 1))), ".log.", "cut short");

        // With no header left, only the name of a newer log tells whose it is
        ScannedLog stub = scan("050", 0, Arrays.copyOf(data("050"), 20));
        assertRefused(HUDI_CORRUPT_FILE, () -> Admission.of(ImmutableList.of(stub), VISIBLE, true), ".log.");
        assertThat(Admission.of(ImmutableList.of(stub, scan("050", 1, data("050"))), VISIBLE, true).blocks()).hasSize(1);
        assertThat(admitted(stub)).isEmpty();
    }

    @Test
    void testWrongTrailer()
    {
        byte[] block = data("050");
        block[block.length - 1]++;
        assertRefused(HUDI_CORRUPT_FILE, () -> admit(log(block)), "trailer");
    }

    @Test
    void testUnknownBlocks()
    {
        for (int type : new int[] {2, 6, 77}) {
            byte[] content = {0, 0, 0, 3, 0, 0, 0, 0};
            assertRefused(HUDI_UNSUPPORTED_FILE, () -> admit(log(HandmadeLog.block(type, "101", ImmutableMap.of(), content))), ".log.", "type " + type);
            assertThat(admitted(log(HandmadeLog.block(type, PENDING, ImmutableMap.of(), content)))).isEmpty();
        }
        assertRefused(HUDI_UNSUPPORTED_FILE, () -> admit(log(HandmadeLog.block(HandmadeLog.AVRO, "101", ImmutableMap.of(), new byte[] {0, 0, 0, 4, 0, 0, 0, 0}))), "version");

        byte[] newer = data("101");
        newer[17] = 2;
        assertRefused(HUDI_UNSUPPORTED_FILE, () -> log(newer), "log format version 2");
        assertRefused(HUDI_CORRUPT_FILE, () -> log("not a log".getBytes(UTF_8)), "does not start as a Hudi log");
    }

    /**
     * The instant of a command is no write, so it is never among the visible ones.
     */
    @Test
    void testUnknownCommand()
    {
        byte[] command = HandmadeLog.block(HandmadeLog.COMMAND, PENDING, ImmutableMap.of(Header.COMMAND_BLOCK_TYPE, "1", Header.TARGET_INSTANT_TIME, "101"), new byte[0]);
        assertRefused(HUDI_UNSUPPORTED_FILE, () -> admit(log(data("101"), command)), ".log.", "command");
    }

    private static byte[] data(String instant)
    {
        return deleteBlock(instant, ImmutableList.of(new Delete("key", null)), ImmutableMap.of());
    }

    private static byte[] torn(String instant)
    {
        return HandmadeLog.torn(data(instant));
    }

    private static byte[] compacted(String instant, String sources)
    {
        return deleteBlock(instant, ImmutableList.of(new Delete("key", null)), ImmutableMap.of(Header.COMPACTED_BLOCK_TIMES, sources));
    }

    private static ScannedLog log(byte[]... blocks)
    {
        return scan("100", 0, Bytes.concat(blocks));
    }

    private static ScannedLog scan(String instant, int index, byte[] bytes, ByteRange... committed)
    {
        ListedFile file = new ListedFile(".group_%s.log.%s".formatted(instant, index + 1), bytes.length, 1);
        return ScannedLog.scan(new LogFile(file, ImmutableList.copyOf(committed)), index, FileBytes.inMemory(file.name(), wrappedBuffer(bytes)), Optional.empty(), FormatOptions.DEFAULT);
    }

    private static Admission admit(ScannedLog... logs)
    {
        return Admission.of(ImmutableList.copyOf(logs), VISIBLE, false);
    }

    private static List<String> admitted(ScannedLog... logs)
    {
        return Lists.transform(admit(logs).blocks(), LogBlock::instant);
    }
}
