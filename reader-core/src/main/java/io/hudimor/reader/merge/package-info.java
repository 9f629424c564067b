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

/**
 * Decides which version of each key wins, and opens no file. {@link io.hudimor.reader.merge.MergeRules} chooses a table's rule.
 * A {@link io.hudimor.reader.merge.Merge} applies it to batches of keys and ordering values, and gives a {@link io.hudimor.reader.merge.Resolution}.
 * Work that outgrows its memory budget spills to local disk.
 * <p>
 * This package may use {@code log}, {@code table} and the packages that those may use.
 */
package io.hudimor.reader.merge;
