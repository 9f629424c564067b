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
package io.hudimor.peer.history;

import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The one source of choices in a history, so that a seed decides them all.
 */
public final class Dice
{
    private final SplittableRandom random;

    public Dice(long seed)
    {
        this.random = new SplittableRandom(seed);
    }

    public boolean oneIn(int odds)
    {
        return random.nextInt(odds) == 0;
    }

    /**
     * Both ends are inclusive.
     */
    public int between(int low, int high)
    {
        return random.nextInt(low, high + 1);
    }

    public <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> T pickWeighted(List<T> choices, ToIntFunction<T> weight)
    {
        return pick(choices.stream()
                .flatMap(choice -> Collections.nCopies(weight.applyAsInt(choice), choice).stream())
                .collect(toImmutableList()));
    }
}
