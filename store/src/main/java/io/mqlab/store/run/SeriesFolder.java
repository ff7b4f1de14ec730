package io.mqlab.store.run;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.Io;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Series;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A folder of ordinary run folders, which {@code series.json} lists, with their {@code
 * comparison.json} and {@code report.html}. The folder of a comparison has only those two.
 */
public record SeriesFolder(Path path) {

  /** Takes the new or empty folder that the user named, or makes one as for a run. */
  public static SeriesFolder create(Optional<Path> out, String name) {
    return new SeriesFolder(RunFolder.create(out, name).path());
  }

  public boolean holdsSeries() {
    return Files.exists(list());
  }

  public RunFolder run(Series.Entry entry) {
    return new RunFolder(path.resolve(entry.folder()));
  }

  public void write(Series series) {
    files().write(list(), Json.indented(series) + "\n");
  }

  public Series read() {
    Series series = new StoredJson(list(), Series.FORMAT).read(Series.class);
    refuseIf(!isWhole(series), list() + " is not the list of an mqlab series.");
    refuseIfNewer();
    series.runs().forEach(entry -> run(entry).stored(RunResult.class).refuseIfNewer());
    return series;
  }

  /** A newer mqlab's comparison is not drawn over. */
  public void refuseIfNewer() {
    files().stored(Comparison.class).refuseIfNewer();
  }

  /** Tidies up after a series whose first run never began, so that --out can be given again. */
  public void discardIfUnused(Series.Entry first, boolean folderToo) {
    if (Files.isDirectory(run(first).path())) {
      run(first).discardIfUnused(true);
    }
    try (Stream<Path> entries = Files.list(path)) {
      if (entries.toList().equals(List.of(list()))) {
        Files.delete(list());
        files().discardIfUnused(folderToo);
      }
    } catch (IOException e) {
      throw Io.failure("tidy " + path, e);
    }
  }

  private static boolean isWhole(Series series) {
    return !series.runs().isEmpty()
        && series.runs().stream().allMatch(run -> run.folder().matches("\\w[\\w.-]*"));
  }

  private Path list() {
    return path.resolve("series.json");
  }

  /** Its own files, beside those of its runs. */
  public RunFolder files() {
    return new RunFolder(path);
  }
}
