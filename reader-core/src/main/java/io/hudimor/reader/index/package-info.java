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
 * Reads a table's metadata table, and decides which partitions and file slices its indexes rule out.
 * <p>
 * {@link io.hudimor.reader.index.MetadataTable} opens each index as a merge-on-read table of its own. {@link io.hudimor.reader.index.FilesIndex} takes the place
 * of listing, and {@link io.hudimor.reader.index.SlicePruner} applies the other indexes and the buckets. {@code IndexTrust} holds the rules for when an index
 * could lose a row. An index that cannot be read or trusted only costs pruning.
 * <p>
 * This package may use {@code read} and the packages below it. Only {@code plan} and {@code scan} use it.
 */
package io.hudimor.reader.index;
