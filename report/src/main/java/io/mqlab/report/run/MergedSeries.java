package io.mqlab.report.run;

import io.mqlab.result.run.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a series of any length in bounded memory, by merging neighbours whenever it is full. */
final class MergedSeries implements Consumer<Sample> {
  static final int MOST_POINTS = 1500;

  // Three messages in the last 2 ms of a run are not a rate of 1,500 a second.
  private static final long SLIVER_MS = 50;

  private List<ChartPoint> points = new ArrayList<>();
  private long samplesPerPoint = 1;
  private long samplesInLastPoint = 1;
  private @Nullable ChartPoint held;

  @Override
  public void accept(Sample sample) {
    ChartPoint next = ChartPoint.of(sample);
    if (held != null && Math.min(held.millis(), next.millis()) < SLIVER_MS) {
      held = held.and(next).withEvenRates();
    } else {
      release();
      held = next;
    }
  }

  /** The points, once every sample has been given. */
  List<ChartPoint> finish() {
    release();
    return points;
  }

  long samplesPerPoint() {
    return samplesPerPoint;
  }

  private void release() {
    ChartPoint next = held;
    if (next == null) {
      return;
    }
    held = null;
    if (samplesInLastPoint < samplesPerPoint) {
      int last = points.size() - 1;
      points.set(last, points.get(last).and(next));
      samplesInLastPoint++;
      return;
    }
    if (points.size() == MOST_POINTS) {
      halve();
    }
    points.add(next);
    samplesInLastPoint = 1;
  }

  private void halve() {
    List<ChartPoint> halved = new ArrayList<>();
    for (int i = 0; i < points.size(); i += 2) {
      halved.add(points.get(i).and(points.get(i + 1)));
    }
    points = halved;
    samplesPerPoint *= 2;
  }
}
