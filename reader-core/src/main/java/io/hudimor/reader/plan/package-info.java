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
 * The coordinator's work. A {@link io.hudimor.reader.plan.TableLoader} opens a {@link io.hudimor.reader.plan.HudiTable}, which fixes one listing of the timeline.
 * A planner then finds the file slices of a snapshot, of an incremental read or of a table's changes, in lazy {@link io.hudimor.reader.plan.PlanningBatch}es.
 * {@link io.hudimor.reader.plan.TableCheck} runs the same steps to report findings.
 * <p>
 * This package may use every other except {@code scan}.
 */
package io.hudimor.reader.plan;
