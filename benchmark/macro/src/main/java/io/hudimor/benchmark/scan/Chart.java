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

import com.google.common.collect.ImmutableMap;

import java.util.LinkedHashMap;
import java.util.Map;

import static io.hudimor.benchmark.scan.MarkdownTables.number;
import static java.lang.Math.max;

/**
 * An SVG bar chart of scan times, as multiples of the stock connector's time.
 */
final class Chart
{
    private static final Map<Way, String> COLORS = ImmutableMap.of(Way.BASE, "#999999", Way.REPEAT, "#56b4e9", Way.FIRST, "#0072b2");
    private static final int WIDTH = 760;
    private static final int LABEL_WIDTH = 160;
    private static final int PLOT_WIDTH = 490;
    private static final int TOP = 44;
    private static final int BAR_PITCH = 14;
    private static final int GROUP_GAP = 10;

    private Chart() {}

    static String render(Report report)
    {
        Map<Shape, Map<Way, Double>> ratios = new LinkedHashMap<>();
        for (Shape shape : report.shapes()) {
            for (Way way : COLORS.keySet()) {
                report.scanRatio(shape, way, Way.STOCK).ifPresent(ratio -> ratios.computeIfAbsent(shape, _ -> new LinkedHashMap<>()).put(way, ratio));
            }
        }
        double unit = PLOT_WIDTH / ratios.values().stream().flatMap(bars -> bars.values().stream()).reduce(1.0, Math::max);

        StringBuilder drawing = new StringBuilder();
        int top = TOP;
        for (Map.Entry<Shape, Map<Way, Double>> group : ratios.entrySet()) {
            drawing.append("<text x=\"%s\" y=\"%s\" text-anchor=\"end\" font-size=\"13\">%s</text>\n"
                    .formatted(LABEL_WIDTH - 10, top + group.getValue().size() * BAR_PITCH / 2 + 3, group.getKey()));
            for (Map.Entry<Way, Double> bar : group.getValue().entrySet()) {
                long length = Math.round(bar.getValue() * unit);
                drawing.append("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n".formatted(LABEL_WIDTH, top, length, BAR_PITCH - 2, COLORS.get(bar.getKey())));
                drawing.append("<text x=\"%s\" y=\"%s\">%s %s</text>\n".formatted(LABEL_WIDTH + max(length, Math.round(unit)) + 5, top + 10, number(bar.getValue(), 2), bar.getKey()));
                top += BAR_PITCH;
            }
            top += GROUP_GAP;
        }
        return """
               <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" font-family="sans-serif" font-size="11" fill="#222222">
               <rect width="%1$s" height="%2$s" fill="#ffffff"/>
               <text x="10" y="24" font-size="14">Scan time as a multiple of the stock connector's stale read (dashed line). Shorter is better.</text>
               %3$s<path d="M %4$s %5$s V %2$s" stroke="#222222" stroke-dasharray="3 3"/>
               </svg>
               """.formatted(WIDTH, top, drawing, LABEL_WIDTH + Math.round(unit), TOP - 6);
    }
}
