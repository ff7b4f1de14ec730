package io.mqlab.ability.doctor;

import io.mqlab.api.broker.Gauge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  /** Gathers the cells. */
  public static final class Builder {
    private final String title;
    private final Gauge.Unit unit;
    private final Map<String, List<Cell>> byBroker = new LinkedHashMap<>();

    /** These brokers get a row each, in this order, even if they have nothing. */
    public Builder(String title, Gauge.Unit unit, List<String> brokers) {
      this.title = title;
      this.unit = unit;
      brokers.forEach(broker -> byBroker.put(broker, new ArrayList<>()));
    }

    public void add(String broker, String name, double value) {
      byBroker.computeIfAbsent(broker, unused -> new ArrayList<>()).add(new Cell(name, value));
    }

    Optional<HeatMap> build() {
      List<Row> rows = new ArrayList<>();
      byBroker.forEach((broker, cells) -> rows.add(row(broker, cells)));
      return rows.stream().anyMatch(row -> row.count() > 0)
          ? Optional.of(new HeatMap(title, unit, rows))
          : Optional.empty();
    }

    private Row row(String broker, List<Cell> cells) {
      List<Cell> largest =
          cells.stream()
              .sorted(Comparator.comparingDouble(Cell::value).reversed())
              .limit(MOST_CELLS / byBroker.size())
              .toList();
      return new Row(broker, cells.size(), cells.stream().mapToDouble(Cell::value).sum(), largest);
    }
  }
}
