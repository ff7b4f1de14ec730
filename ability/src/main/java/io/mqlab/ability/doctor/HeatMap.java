package io.mqlab.ability.doctor;

import io.mqlab.api.broker.Gauge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One figure for each partition or queue, by broker. */
public record HeatMap(String title, Gauge.Unit unit, List<Row> rows) {
  private static final int MOST_CELLS = 12_000;

  /** A partition or a queue. */
  public record Cell(String name, double value) {}

  /**
   * A broker.
   *
   * @param count how many it has; {@code cells} holds the largest of them
   * @param total the sum over all of them
   */
  public record Row(String broker, int count, double total, List<Cell> cells) {}

  /** Rows come in the map's order. Give a broker that has nothing an empty list. */
  public static HeatMap of(String title, Gauge.Unit unit, Map<String, List<Cell>> byBroker) {
    List<Row> rows = new ArrayList<>();
    byBroker.forEach(
        (broker, cells) ->
            rows.add(
                new Row(
                    broker,
                    cells.size(),
                    cells.stream().mapToDouble(Cell::value).sum(),
                    cells.stream()
                        .sorted(Comparator.comparingDouble(Cell::value).reversed())
                        .limit(MOST_CELLS / byBroker.size())
                        .toList())));
    return new HeatMap(title, unit, rows);
  }
}
