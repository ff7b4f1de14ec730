package io.mqlab.store.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.CannotRunException;
import io.mqlab.result.run.Sample;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Instant;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;

/** Streams a run's intervals to its folder, so that a long run keeps none of them in memory. */
public final class SampleWriter implements AutoCloseable {
  private static final double MICROS_PER_MILLI = 1000;

  private final GrowingFile samples;
  private final GrowingFile latencyFile;

  /** The library prints, and a PrintStream on the file would swallow the cause of a failure. */
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  private final HistogramLogWriter latency =
      new HistogramLogWriter(new PrintStream(printed, true, UTF_8));

  SampleWriter(Path samplesFile, Path latencyLog) {
    samples = new GrowingFile(samplesFile);
    try {
      latencyFile = new GrowingFile(latencyLog);
    } catch (CannotRunException e) {
      samples.close();
      throw e;
    }
    latency.outputLogFormatVersion();
  }

  public void begin(Instant start) {
    latency.outputComment("Values are microseconds. The run began at " + start + ".");
    latency.outputBaseTime(start.toEpochMilli());
    latency.outputLegend();
    writePrinted();
  }

  public void append(Sample sample, boolean warmup, Histogram publish, Histogram endToEnd) {
    log(sample, warmup ? LatencyTag.WARMUP_PUBLISH : LatencyTag.PUBLISH, publish);
    log(sample, warmup ? LatencyTag.WARMUP_END_TO_END : LatencyTag.END_TO_END, endToEnd);
    append(sample);
  }

  /** For an interval that has no latencies. */
  public void append(Sample sample) {
    writePrinted();
    samples.append((Json.line(sample) + "\n").getBytes(UTF_8));
  }

  private void log(Sample sample, LatencyTag tag, Histogram histogram) {
    if (histogram.getTotalCount() > 0) {
      histogram.setTag(tag.toString());
      latency.outputIntervalHistogram(
          sample.startMs() / 1000.0, sample.endMs() / 1000.0, histogram, MICROS_PER_MILLI);
    }
  }

  private void writePrinted() {
    byte[] lines = printed.toByteArray();
    printed.reset();
    latencyFile.append(lines);
  }

  @Override
  public void close() {
    try (samples) {
      latencyFile.close();
    }
  }
}
