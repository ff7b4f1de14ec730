package io.mqlab.store.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.result.run.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunFolderTest {
  /** Every write to it fails as on a full disk. */
  private static final Path FULL = Path.of("/dev/full");

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"metrics.jsonl", "latency.hlog"})
  void aSeriesThatCannotBeWrittenNamesTheFileAndTheCause(String name) throws IOException {
    Path file = Files.createSymbolicLink(path.resolve(name), FULL);

    assertThatThrownBy(this::writeSeries)
        .isInstanceOf(CannotRunException.class)
        .hasMessage("cannot write " + file + ": No space left on device.");
  }

  @Test
  void aFileThatCannotBeWrittenLeavesNoPart() throws IOException {
    RunFolder folder = new RunFolder(path);
    Files.createSymbolicLink(path.resolve("report.html.partial"), FULL);

    assertThatThrownBy(() -> folder.write(folder.report(), "page"))
        .hasMessage("cannot write " + folder.report() + ": No space left on device.");
    assertThat(path).isEmptyDirectory();
  }

  @Test
  void aLatencyLogIsRefusedWhereverItsIntervalsAreCut() throws IOException {
    writeSeries();
    Path log = path.resolve("latency.hlog");
    String whole = Files.readString(log);
    // The last characters are only padding and a checksum.
    for (int length = 0; length < whole.length() - 12; length++) {
      Files.writeString(log, whole.substring(0, length));

      assertThatThrownBy(this::readAsAMergeDoes, "cut at %d", length)
          .isInstanceOf(BadInputException.class)
          .hasMessage("cannot read " + log + ": it is cut short or damaged.");
    }
  }

  private void readAsAMergeDoes() {
    try (SeriesReader series = new RunFolder(path).readSeries()) {
      while (series.peek().isPresent()) {
        series.take(new Histogram(3), new Histogram(3));
      }
    }
  }

  private void writeSeries() throws IOException {
    Sample sample =
        Json.parse(
            "{\"endMs\": 500, \"latency\": {\"publish\": {}}, \"gauges\": {}}", Sample.class);
    Histogram latencies = new Histogram(3);
    latencies.recordValue(1500);
    latencies.recordValue(4_000_000);
    try (SampleWriter out = new RunFolder(path).writeSamples()) {
      out.begin(Instant.EPOCH);
      out.append(sample, false, latencies, new Histogram(3));
      out.append(sample, false, latencies, new Histogram(3));
    }
  }
}
