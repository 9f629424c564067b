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
 * The API through which a connector reads Hudi tables, and the only package that it needs besides errors and findings.
 * <p>
 * A {@link io.hudimor.reader.scan.HudiReader} begins a {@link io.hudimor.reader.scan.Transaction}, which opens a {@link io.hudimor.reader.scan.Table}.
 * The table makes a {@link io.hudimor.reader.scan.Scan}, and a {@link io.hudimor.reader.scan.ScanPlanner} divides that into {@link io.hudimor.reader.scan.ScanTask}s.
 * Scan and tasks travel to workers, where a {@link io.hudimor.reader.scan.TaskReader} gives the pages of each task.
 * <p>
 * This package may use every other, and none uses it.
 */
package io.hudimor.reader.scan;
