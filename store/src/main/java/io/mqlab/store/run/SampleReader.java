package io.mqlab.store.run;

import io.mqlab.api.Attempts;
import io.mqlab.result.run.Sample;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/** Streams {@code metrics.jsonl}. */
final class SampleReader implements AutoCloseable {
  private final Path file;
  private final LineNumberReader lines;

  SampleReader(Path file) {
    this.file = file;
    try {
      this.lines = new LineNumberReader(Files.newBufferedReader(file));
    } catch (IOException e) {
      throw RunFolder.unreadable(file, e);
    }
  }

  /** Empty at the end. */
  Optional<Sample> next() {
    try {
      String line;
      do {
        line = lines.readLine();
      } while (line != null && line.isBlank());
      return line == null ? Optional.empty() : Optional.of(parse(line));
    } catch (CharacterCodingException e) {
      throw RunFolder.damaged(file, "");
    } catch (IOException e) {
      throw RunFolder.unreadable(file, e);
    }
  }

  private Sample parse(String line) {
    return Attempts.once(() -> Json.parse(line, Sample.class))
        .filter(SampleReader::isWhole)
        .orElseThrow(() -> RunFolder.damaged(file, " at line " + lines.getLineNumber()));
  }

  private static boolean isWhole(Sample sample) {
    return sample.latency() != null
        && sample.gauges() != null
        && !sample.gauges().containsValue(null)
        && sample.startMs() >= 0
        && sample.endMs() >= sample.startMs();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(lines);
  }
}
