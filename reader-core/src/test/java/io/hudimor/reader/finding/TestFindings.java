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
package io.hudimor.reader.finding;

import org.junit.jupiter.api.Test;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.hudimor.reader.finding.FindingStatus.ADVISORY;
import static io.hudimor.reader.finding.FindingStatus.BLOCKED;
import static io.hudimor.reader.finding.FindingStatus.INCOMPLETE;
import static io.hudimor.reader.finding.FindingStatus.REVIEW_REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;

final class TestFindings
{
    @Test
    void testWorstStatusWins()
    {
        Findings findings = new Findings();
        assertThat(findings.failure()).isEmpty();
        findings.add(new Code("A", ADVISORY), "advice");
        assertThat(findings.failure()).isEmpty();
        findings.add(new Code("B", INCOMPLETE), "missing");
        assertThat(findings.failure()).contains(INCOMPLETE);
        findings.add(new Code("C", REVIEW_REQUIRED), "unknown");
        assertThat(findings.failure()).contains(REVIEW_REQUIRED);
        findings.add(new Code("D", BLOCKED), "broken");
        findings.add(new Code("E", INCOMPLETE), "missing");
        assertThat(findings.failure()).contains(BLOCKED);
    }

    @Test
    void testEachCodeIsListedOnce()
    {
        Findings findings = new Findings();
        findings.add(new Code("B", INCOMPLETE), "second");
        findings.add(new Code("A", INCOMPLETE), "only");
        findings.add(new Code("B", INCOMPLETE), "first");
        findings.add(new Code("B", INCOMPLETE), "second");
        findings.add(new Code("C", BLOCKED), "worst");

        assertThat(findings.toList()).containsExactly(
                new Finding("C", BLOCKED, "worst"),
                new Finding("A", INCOMPLETE, "only"),
                new Finding("B", INCOMPLETE, "second; first"));
    }

    @Test
    void testManyMessagesAreCounted()
    {
        Findings findings = new Findings();
        for (int file = 1; file <= 1000; file++) {
            findings.add(new Code("A", BLOCKED), "file " + file);
        }
        assertThat(getOnlyElement(findings.toList()).message()).startsWith("file 1; file 2; ").endsWith("; file 20; and 980 more");
    }

    private record Code(String code, FindingStatus status)
            implements FindingCode {}
}
