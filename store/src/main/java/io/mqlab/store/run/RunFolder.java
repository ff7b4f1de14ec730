package io.mqlab.store.run;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Io;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.result.Result;
import io.mqlab.result.compare.TrendResult;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.Sample;
import io.mqlab.result.run.UpResult;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.result.study.ModelResult;
import io.mqlab.store.scenario.Secrets;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.commons.io.FileUtils;

/** The files of one run. Everything that is shown about a run is a function of these. */
public record RunFolder(Path path) {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The folder that the user named or, with none, a new one in the usual place. */
  public static RunFolder create(Optional<Path> out, String name) {
    return out.map(RunFolder::createAt)
        .orElseGet(() -> createIn(Path.of("mqlab-runs"), Instant.now(), name));
  }

  /** Makes a new folder in the parent, named for the time and the run. */
  public static RunFolder createIn(Path parent, Instant now, String name) {
    String stem = STAMP.format(now) + "-" + name.replaceAll("[^\\w.-]+", "-");
    try {
      Files.createDirectories(parent);
      for (int attempt = 1; ; attempt++) {
        try {
          return new RunFolder(
              Files.createDirectory(parent.resolve(attempt == 1 ? stem : stem + "-" + attempt)));
        } catch (FileAlreadyExistsException takenByAnotherRun) {
          // The next number is tried.
        }
      }
    } catch (IOException e) {
      throw cannotCreate(parent, e);
    }
  }

  /** Takes the folder that the user named. It must be new or empty, so nothing is overwritten. */
  public static RunFolder createAt(Path path) {
    try (Stream<Path> entries = Files.list(Files.createDirectories(path))) {
      if (entries.findAny().isPresent()) {
        throw new BadInputException(
            "the run folder " + path + " is not empty. Give --out a new or empty folder.");
      }
      return new RunFolder(path);
    } catch (IOException e) {
      throw cannotCreate(path, e);
    }
  }

  public Path scenario() {
    return path.resolve("scenario.yaml");
  }

  public Path result() {
    return path.resolve("result.json");
  }

  public Path report() {
    return path.resolve("report.html");
  }

  public Path junit() {
    return path.resolve("junit.xml");
  }

  public Path history() {
    return path.resolve("history.edn");
  }

  public Path ledger() {
    return path.resolve("ledger.json");
  }

  /** What one process observed. A run with no workers is its own only shard. */
  public Path shard() {
    return path.resolve("shard.json");
  }

  public Path shardLedger() {
    return path.resolve("shard-ledger.gz");
  }

  /** What became of each message for the user's application. */
  public Path appLedger() {
    return path.resolve("app-ledger.gz");
  }

  /** Those of them that have no result, for the user. */
  public Path missing() {
    return path.resolve("missing.csv");
  }

  /** In a merged run, the folder of one of its shards. */
  public RunFolder ofShard(int index) {
    return new RunFolder(path.resolve("shards").resolve(Integer.toString(index)));
  }

  /** In a merged run, what its control process knew of the workers. */
  public Path workers() {
    return path.resolve("workers.json");
  }

  public Path logs() {
    return path.resolve("logs");
  }

  private Path samples() {
    return path.resolve("metrics.jsonl");
  }

  private Path latencyLog() {
    return path.resolve("latency.hlog");
  }

  /** Writes one of this folder's files, whole or not at all. */
  public void write(Path file, String text) {
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    try {
      Files.move(Files.writeString(partial, text), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      FileUtils.deleteQuietly(partial.toFile());
      throw unwritable(file, e);
    }
  }

  /** Copies what a shard has recorded, unless the other folder is this one. */
  public void copyRecordTo(RunFolder other) {
    for (Path file : List.of(shard(), shardLedger(), samples(), latencyLog())) {
      Path copy = other.path.resolve(file.getFileName());
      try {
        Files.createDirectories(other.path);
        if (!file.equals(copy)) {
          Files.copy(file, copy);
        }
      } catch (NoSuchFileException e) {
        throw unreadable(file, e);
      } catch (IOException e) {
        throw unwritable(copy, e);
      }
    }
  }

  /** Tidies up after a run that never began, so that the same --out can be given again. */
  public void discardIfUnused(boolean folderToo) {
    try (Stream<Path> entries = Files.list(path)) {
      if (entries.allMatch(scenario()::equals)) {
        Files.deleteIfExists(scenario());
        if (folderToo) {
          Files.delete(path);
        }
      }
    } catch (IOException e) {
      throw Io.failure("tidy " + path, e);
    }
  }

  /** Hides any secret that a node has logged. A log that cannot be rewritten is removed. */
  public void scrubLogs(Secrets secrets) {
    if (secrets.isEmpty() || !Files.isDirectory(logs())) {
      return;
    }
    try (Stream<Path> logs = Files.list(logs())) {
      List<IOException> failures =
          logs.toList().stream().flatMap(log -> scrub(log, secrets).stream()).toList();
      if (!failures.isEmpty()) {
        throw new CannotRunException(
            "cannot hide secrets in %s: %s. mqlab removed %s that might show one."
                .formatted(
                    logs(), Causes.ofFile(failures.get(0)), Words.count(failures.size(), "log")));
      }
    } catch (IOException e) {
      throw Io.failure("hide secrets in " + logs(), e);
    }
  }

  private static Optional<IOException> scrub(Path log, Secrets secrets) {
    Path partial = log.resolveSibling(log.getFileName() + ".partial");
    try {
      try (BufferedReader in =
              new BufferedReader(new InputStreamReader(Files.newInputStream(log), UTF_8));
          BufferedWriter out = Files.newBufferedWriter(partial)) {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
          out.append(secrets.scrub(line)).append('\n');
        }
      }
      Files.move(partial, log, StandardCopyOption.ATOMIC_MOVE);
      return Optional.empty();
    } catch (IOException e) {
      FileUtils.deleteQuietly(partial.toFile());
      FileUtils.deleteQuietly(log.toFile());
      return Optional.of(e);
    }
  }

  public SampleWriter writeSamples() {
    return new SampleWriter(samples(), latencyLog());
  }

  public SeriesReader readSeries() {
    return new SeriesReader(samples(), latencyLog());
  }

  /** False if only the result was kept. */
  public boolean holdsIntervals() {
    return Files.exists(samples()) && Files.exists(latencyLog());
  }

  public void writeResult(Result result) {
    write(stored(result.getClass()).file(), Json.indented(result) + "\n");
  }

  public boolean holds(Class<? extends Result> kind) {
    String mode = kind.getAnnotation(Result.Stored.class).mode();
    return stored(kind).exists()
        && (mode.isEmpty() || stored(kind).read().path("mode").asText().equals(mode));
  }

  public <R extends Record & Result> R read(Class<R> kind) {
    return stored(kind).read(kind);
  }

  /** The result of a run. Any other folder is refused, with what it is. */
  public RunResult readResult() {
    if (!Files.isDirectory(path)) {
      throw new BadInputException(
          path + (Files.exists(path) ? " is a file. Name the run's folder." : " does not exist."));
    }
    refuseIf(
        !Files.exists(result()),
        path + " has no result.json: it is not a run folder, or its run did not finish.");
    refuseIf(holds(ModelResult.class), path + " holds a check by 'mqlab model', and no run.");
    refuseIf(holds(DoctorResult.class), path + " holds a diagnosis by 'mqlab doctor', and no run.");
    refuseIf(holds(TrendResult.class), path + " holds a trend, and no run.");
    refuseIf(holds(UpResult.class), path + " holds the record of 'mqlab up', and no run.");
    return read(RunResult.class);
  }

  StoredJson stored(Class<? extends Result> kind) {
    return new StoredJson(
        path.resolve(kind.getAnnotation(Result.Stored.class).file()), Result.FORMAT);
  }

  /** Streams the metric series, in order. */
  public void forEachSample(Consumer<Sample> action) {
    try (SampleReader in = new SampleReader(samples())) {
      for (Optional<Sample> next = in.next(); next.isPresent(); next = in.next()) {
        action.accept(next.get());
      }
    }
  }

  /** The interval log added up. A tag with no latencies is absent. */
  public Map<LatencyTag, Histogram> readLatencies() {
    Map<LatencyTag, Histogram> totals = new EnumMap<>(LatencyTag.class);
    try (SeriesReader series = readSeries()) {
      while (series.peek().isPresent()) {
        series.take(
            (tag, interval) ->
                totals
                    .computeIfAbsent(
                        tag, unused -> new Histogram(interval.getNumberOfSignificantValueDigits()))
                    .add(interval));
      }
    }
    return totals;
  }

  public static BadInputException unreadable(Path file, IOException e) {
    return new BadInputException("cannot read " + file + ": " + Causes.ofFile(e) + ".", e);
  }

  static BadInputException damaged(Path file, String detail) {
    return new BadInputException(
        "cannot read " + file + ": it is cut short or damaged" + detail + ".");
  }

  public static CannotRunException unwritable(Path file, IOException e) {
    return Io.failure("write " + file, e);
  }

  /** A full disk is no mistake of the user's. */
  private static MqlabException cannotCreate(Path path, IOException e) {
    String cause = Causes.ofFile(e);
    String message =
        "cannot make a run folder at " + path + " (" + cause + "). Choose another with --out.";
    return List.of("No space left on device", "Disk quota exceeded").contains(cause)
        ? new CannotRunException(message, e)
        : new BadInputException(message, e);
  }
}
