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
package io.hudimor.benchmark.scan;

/**
 * What follows the bulk load: some commits that each update one row in {@code oneIn}, then perhaps one that deletes 1% of the rows.
 */
record Updates(int commits, int oneIn, boolean thenDeletes)
{
    static final Updates USUAL = new Updates(3, 30, true);

    boolean touches(long id, int version)
    {
        return new GeneratedItem(id, version, 1).pick(99, oneIn) == 0;
    }
}
