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
 * A table's timeline: the active instants, the archive, the content of commits, and which instants a read may see.
 * It also bounds and caches the memory that parsed commits take on a coordinator.
 * <p>
 * This package may use {@code table}, {@code format} and the packages below them. It does not decide which data files a read takes.
 */
package io.hudimor.reader.timeline;
