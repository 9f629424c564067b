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

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.finding.FindingStatus.ADVISORY;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

/**
 * Collects what a run of checks finds. Not thread safe.
 */
public final class Findings
{
    private static final int MAX_MESSAGES_PER_CODE = 20;

    private final SetMultimap<FindingCode, String> messages = LinkedHashMultimap.create();

    public void add(FindingCode code, String message)
    {
        messages.put(requireNonNull(code, "code is null"), requireNonNull(message, "message is null"));
    }

    /**
     * Returns the worst status, or empty if nothing graver than advice was found.
     */
    public Optional<FindingStatus> failure()
    {
        return messages.keySet().stream()
                .map(FindingCode::status)
                .filter(status -> status != ADVISORY)
                .max(naturalOrder());
    }

    /**
     * Returns one finding for each code, the worst first and then by code.
     */
    public List<Finding> toList()
    {
        return messages.keySet().stream()
                .sorted(comparing(FindingCode::status).reversed().thenComparing(FindingCode::code))
                .map(code -> new Finding(code.code(), code.status(), join(messages.get(code))))
                .collect(toImmutableList());
    }

    private static String join(Set<String> messages)
    {
        String shown = String.join("; ", Iterables.limit(messages, MAX_MESSAGES_PER_CODE));
        if (messages.size() <= MAX_MESSAGES_PER_CODE) {
            return shown;
        }
        return "%s; and %s more".formatted(shown, messages.size() - MAX_MESSAGES_PER_CODE);
    }
}
