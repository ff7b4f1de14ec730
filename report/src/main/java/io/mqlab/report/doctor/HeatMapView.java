package io.mqlab.report.doctor;

import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.api.Words;
import java.util.List;
import java.util.stream.IntStream;

/** A heat map as shaded squares. The scale is linear, so that even shades mean even loads. */
record HeatMapView(HeatMap map) {
  private static final int SHADES = 8;

  record Square(int shade, String label) {}

  record Line(String broker, String summary, List<Square> squares) {}

  List<Line> lines() {
    double highest = highest();
    return map.rows().stream().map(row -> line(row, highest)).toList();
  }

  private Line line(HeatMap.Row row, double highest) {
    int drawn = row.cells().size();
    String some = drawn < row.count() ? "; the largest " + Words.count(drawn) + " are drawn" : "";
    List<Square> squares = row.cells().stream().map(cell -> square(cell, highest)).toList();
    return new Line(
        row.broker(), figure(row.total()) + " in " + Words.count(row.count()) + some, squares);
  }

  List<Integer> shades() {
    return IntStream.rangeClosed(0, SHADES).boxed().toList();
  }

  String top() {
    return figure(highest());
  }

  boolean crowded() {
    return map.rows().stream().anyMatch(row -> row.cells().size() > 200);
  }

  private Square square(HeatMap.Cell cell, double highest) {
    return new Square(
        cell.value() <= 0 ? 0 : (int) Math.ceil(cell.value() / highest * SHADES),
        cell.name() + ": " + figure(cell.value()));
  }

  private double highest() {
    return map.rows().stream()
        .flatMap(row -> row.cells().stream())
        .mapToDouble(HeatMap.Cell::value)
        .max()
        .orElse(0);
  }

  private String figure(double value) {
    return switch (map.unit()) {
      case BYTES -> Words.bytes(value);
      case PER_SECOND -> Words.rate(value);
      case SHARE -> Words.percent(value);
      case MILLISECONDS -> Words.latency(value);
      case NUMBER, CORES -> Words.count(Math.round(value));
    };
  }
}
