package io.mqlab.report.page;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code charts.js} draws. Times are milliseconds, and a null value is a gap. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Chart {
  /**
   * Panels over one time axis. All the timelines of a page share their cursor and zoom.
   *
   * @param edges where the intervals begin and end: one more than each series has values
   * @param bands drawn behind every panel of lines
   */
  record Timeline(long endMs, List<Long> edges, List<Band> bands, List<Panel> panels)
      implements Chart {}

  /** Lines over any other axis. Each series has a value for each of {@code points}. */
  record Curve(Lines lines, List<Tick> points, List<Tick> ticks) implements Chart {}

  /** A named place on a curve's horizontal axis. */
  record Tick(double at, String label) {}

  /** One storey of a timeline. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
  sealed interface Panel {}

  /** Series on one scale, the first in front; {@code height} is that of the plot, in pixels. */
  record Lines(String title, String subtitle, Scale scale, int height, List<Series> series)
      implements Panel {}

  /** Rows of labelled spans. */
  record Lanes(String title, String subtitle, List<LegendKey> keys, List<Lane> lanes)
      implements Panel {}

  /** A line; {@code colour} names a custom property of {@code page.css}. */
  record Series(String label, String colour, Stroke stroke, List<@Nullable Double> values) {}

  /** A row of spans in order of time, followed by any underlines. */
  record Lane(String name, List<Span> spans) {}

  /** What a style means. */
  record LegendKey(String label, Style style) {}

  /** A time in a lane. The label is drawn where it fits, and the detail is told on hovering. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonPropertyOrder({"startMs", "endMs", "style", "label", "detail"})
  record Span(long startMs, long endMs, Style style, String label, String detail) {}

  /** A time that is marked behind the lines. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonPropertyOrder({"startMs", "endMs", "style"})
  record Band(long startMs, long endMs, Style style) {}

  /** The vertical axis. */
  enum Scale {
    RATE,
    /** Milliseconds, on a logarithmic axis. */
    LATENCY,
    NUMBER
  }

  /** How a series is drawn. */
  enum Stroke {
    SOLID,
    FILLED,
    BOLD,
    /** Lets a line that takes the same course show through. */
    BOLD_DASHED,
    FAINT,
    DASHED,
    /** A line that, like dots, explains itself and has no place in the legend. */
    MARK,
    DOTS,
    LARGE_DOTS
  }

  /** How a span or band is drawn. */
  enum Style {
    ASIDE,
    FAULT,
    MOMENT,
    LOSS,
    STRONG,
    CALM,
    NEUTRAL,
    UNEASY,
    ALARMING,
    STILL,
    DEAD,
    /** A stripe along the foot of whatever else the lane shows. */
    UNDERLINE
  }
}
