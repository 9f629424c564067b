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
 * File groups and file slices: the names of base and log files, and the rules that pick a slice from the files of a partition.
 * <p>
 * This package may use {@code timeline}, {@code table} and the packages below them. It lists no folder and opens no file.
 */
package io.hudimor.reader.slice;
