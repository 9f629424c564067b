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
package io.hudimor.plugin.flink;

import com.google.common.base.Joiner;
import io.hudimor.reader.finding.Findings;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * One field of a contract, on which findings are reported. They name the field and never quote its value.
 */
final class Field<T>
{
    private final String path;
    private final Optional<T> value;
    private final Findings findings;
    private boolean excluded;

    Field(String path, Optional<T> value, Findings findings)
    {
        this.path = requireNonNull(path, "path is null");
        this.value = requireNonNull(value, "value is null");
        this.findings = requireNonNull(findings, "findings is null");
    }

    Optional<T> value()
    {
        return value;
    }

    boolean matches(Predicate<T> condition)
    {
        return value.filter(condition).isPresent();
    }

    boolean is(T expected)
    {
        return matches(expected::equals);
    }

    void report(SinkFindingCode code, String problem)
    {
        findings.add(code, path + " " + problem);
    }

    /**
     * Gives one wrong value a finding of its own, in place of the one from {@link #expect}.
     */
    Field<T> exclude(T wrong, SinkFindingCode code, String reason)
    {
        if (is(wrong)) {
            report(code, "is %s, but %s".formatted(wrong, reason));
            excluded = true;
        }
        return this;
    }

    @SafeVarargs
    final void expect(SinkFindingCode code, T... allowed)
    {
        expect(code, code, allowed);
    }

    @SafeVarargs
    final void expect(SinkFindingCode ifMissing, SinkFindingCode ifOther, T... allowed)
    {
        String expected = Joiner.on(" or ").join(allowed);
        if (value.isEmpty()) {
            report(ifMissing, "is required, and must be " + expected);
        }
        else if (!excluded && !matches(Arrays.asList(allowed)::contains)) {
            report(ifOther, "must be " + expected);
        }
    }

    Optional<T> required(SinkFindingCode ifMissing)
    {
        if (value.isEmpty()) {
            report(ifMissing, "is required");
        }
        return value;
    }
}
