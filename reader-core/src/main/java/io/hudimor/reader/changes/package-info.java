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
 * The worker's side of {@code table_changes}: the inserts, updates and deletes that one commit made to one file group.
 * They come from the writer's CDC logs where those are complete, and otherwise from comparing the slices before and after the commit.
 * <p>
 * This package may use {@code read} and the packages that it may use.
 */
package io.hudimor.reader.changes;
