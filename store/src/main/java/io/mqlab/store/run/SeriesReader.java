package io.mqlab.store.run;

import io.mqlab.api.BadInputException;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Sample;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.apache.commons.io.IOUtils;

/**
 * Streams a run's intervals with their histograms, as {@link SampleWriter} wrote them. Each file
 * says what the other must hold, so even one that was cut at the end of a line is noticed.
 */
public final class SeriesReader implements AutoCloseable {
  private final Path samplesFile;
  private final Path latencyLog;
  private final SampleReader samples;
  private final InputStream latencyFile;
  private final HistogramLogReader latency;
  private Optional<Sample> next = Optional.empty();

  SeriesReader(Path samplesFile, Path latencyLog) {
    this.samplesFile = samplesFile;
    this.latencyLog = latencyLog;
    this.samples = new SampleReader(samplesFile);
    try {
      this.latencyFile = Files.newInputStream(latencyLog);
    } catch (IOException e) {
      samples.close();
      throw RunFolder.unreadable(latencyLog, e);
    }
    this.latency = new HistogramLogReader(latencyFile);
    try {
      advance();
    } catch (BadInputException e) {
      close();
      throw e;
    }
  }

  /** The next interval; empty at the end. */
  public Optional<Sample> peek() {
    return next;
  }

  /** Adds the next interval's latencies to these, and moves on. */
  public void take(Histogram publish, Histogram endToEnd) {
    take((tag, interval) -> (tag.isEndToEnd() ? endToEnd : publish).add(interval));
  }

  void take(BiConsumer<LatencyTag, Histogram> totals) {
    Latencies summary = next.orElseThrow().latency();
    if (summary.publish() != null) {
      add(false, totals);
    }
    if (summary.endToEnd() != null) {
      add(true, totals);
    }
    advance();
  }

  private void add(boolean endToEnd, BiConsumer<LatencyTag, Histogram> totals) {
    Histogram interval = nextHistogram().orElseThrow(() -> RunFolder.damaged(latencyLog, ""));
    LatencyTag tag =
        Stream.of(LatencyTag.values())
            .filter(it -> it.isEndToEnd() == endToEnd && it.toString().equals(interval.getTag()))
            .findFirst()
            .orElseThrow(() -> RunFolder.damaged(latencyLog, ""));
    totals.accept(tag, interval);
  }

  private Optional<Histogram> nextHistogram() {
    try {
      return Optional.ofNullable((Histogram) latency.nextIntervalHistogram());
    } catch (RuntimeException e) {
      // The library has no one exception for a damaged log.
      throw RunFolder.damaged(latencyLog, "");
    }
  }

  private void advance() {
    next = samples.next();
    if (next.isEmpty() && nextHistogram().isPresent()) {
      throw RunFolder.damaged(
          samplesFile, ", since " + latencyLog.getFileName() + " has more intervals");
    }
  }

  @Override
  public void close() {
    latency.close();
    samples.close();
    IOUtils.closeQuietly(latencyFile);
  }
}
