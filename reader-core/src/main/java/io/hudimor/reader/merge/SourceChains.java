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
package io.hudimor.reader.merge;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * For each survivor, the log records that its row is made of, in the order in which they get to supply a column.
 */
final class SourceChains
{
    private static final int END = 0;

    private final IntArrayList scratch = new IntArrayList();
    private int[] firstRows = {};
    // These arrays hold the rest of each chain. Most merges have no chains, and they then stay empty. Link 0 is not used.
    private int[] secondLinks = {};
    private int[] lastLinks = {};
    private final IntArrayList linkRows = IntArrayList.of(0);
    private final IntArrayList nextLinks = IntArrayList.of(END);

    void resize(int capacity)
    {
        firstRows = Arrays.copyOf(firstRows, capacity);
    }

    void reset(int survivor, int row)
    {
        firstRows[survivor] = row;
        if (survivor < secondLinks.length) {
            secondLinks[survivor] = END;
        }
    }

    void prepend(int survivor, int row)
    {
        int link = newLink(firstRows[survivor]);
        nextLinks.set(link, secondLinks[survivor]);
        if (secondLinks[survivor] == END) {
            lastLinks[survivor] = link;
        }
        secondLinks[survivor] = link;
        firstRows[survivor] = row;
    }

    void append(int survivor, int row)
    {
        int link = newLink(row);
        if (secondLinks[survivor] == END) {
            secondLinks[survivor] = link;
        }
        else {
            nextLinks.set(lastLinks[survivor], link);
        }
        lastLinks[survivor] = link;
    }

    int first(int survivor)
    {
        return firstRows[survivor];
    }

    /**
     * Returns the sources of a survivor. The next call reuses the list.
     */
    IntList of(int survivor)
    {
        scratch.clear();
        scratch.add(firstRows[survivor]);
        for (int link = survivor < secondLinks.length ? secondLinks[survivor] : END; link != END; link = nextLinks.getInt(link)) {
            scratch.add(linkRows.getInt(link));
        }
        return scratch;
    }

    long retainedBytes()
    {
        return sizeOf(firstRows) + sizeOf(secondLinks) + sizeOf(lastLinks) + sizeOf(linkRows.elements()) + sizeOf(nextLinks.elements());
    }

    private int newLink(int row)
    {
        if (secondLinks.length < firstRows.length) {
            secondLinks = Arrays.copyOf(secondLinks, firstRows.length);
            lastLinks = Arrays.copyOf(lastLinks, firstRows.length);
        }
        linkRows.add(row);
        nextLinks.add(END);
        return linkRows.size() - 1;
    }
}
