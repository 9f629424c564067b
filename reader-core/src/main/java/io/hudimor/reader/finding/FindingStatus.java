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

/**
 * How grave a finding is, mildest first. Checks fail closed: what is not known to be safe is graver than {@link #ADVISORY}.
 */
public enum FindingStatus
{
    /**
     * The finding is safe, but worth knowing.
     */
    ADVISORY,
    /**
     * A fact that the check needs is missing or malformed.
     */
    INCOMPLETE,
    /**
     * The subject is not known to be safe.
     */
    REVIEW_REQUIRED,
    /**
     * The subject is known not to work.
     */
    BLOCKED,
}
