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

import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * One row of SQL aggregates. Each is null until an item is added.
 */
final class Totals
{
    private final List<Total<?>> totals = new ArrayList<>();

    Totals count()
    {
        return sum(_ -> BigDecimal.ONE);
    }

    Totals sum(Column... columns)
    {
        for (Column column : columns) {
            sum(item -> item.number(column));
        }
        return this;
    }

    Totals sum(Function<Item, BigDecimal> value)
    {
        totals.add(new Total<>(value, BigDecimal::add));
        return this;
    }

    <T extends Comparable<? super T>> Totals max(Function<Item, T> value)
    {
        totals.add(new Total<>(value, BinaryOperator.maxBy(Comparator.<T>naturalOrder())));
        return this;
    }

    void add(Item item)
    {
        for (Total<?> total : totals) {
            total.add(item);
        }
    }

    Totals addAll(Stream<Item> items)
    {
        items.forEach(this::add);
        return this;
    }

    @Override
    public String toString()
    {
        return totals.stream().map(total -> String.valueOf(total.result)).collect(joining(","));
    }

    private static final class Total<T>
    {
        private final Function<Item, T> value;
        private final BinaryOperator<T> combine;
        private @Nullable T result;

        Total(Function<Item, T> value, BinaryOperator<T> combine)
        {
            this.value = value;
            this.combine = combine;
        }

        void add(Item item)
        {
            result = result == null ? value.apply(item) : combine.apply(result, value.apply(item));
        }
    }
}
