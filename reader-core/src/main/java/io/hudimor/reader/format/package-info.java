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
 * Every file format as one interface, {@link io.hudimor.reader.format.ColumnarFile}, which {@link io.hudimor.reader.format.FileFormat} opens.
 * Each format's own code is in a package below this one. {@link io.hudimor.reader.format.StreamedValue} reads the timeline's Avro and JSON documents.
 * <p>
 * This package may use {@code hfile}, {@code schema} and the packages that those may use.
 */
package io.hudimor.reader.format;
