package io.mqlab.study.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.ability.model.Specification;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.engine.run.ToolFolder;
import io.mqlab.result.run.Progress;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** TLC as a child process. It works on copies, in a folder that is removed afterwards. */
public final class Tlc {
  public static final String VARIABLE = "MQLAB_TLC";
  static final String WHERE =
      "The official tla2tools.jar is published at https://github.com/tlaplus/tlaplus/releases.";

  private static final long MOST_OUTPUT_BYTES = 64 << 20;
  private static final long LEAST_FREE_BYTES = 256 << 20;
  private static final Duration BETWEEN_NOTES = Duration.ofSeconds(10);

  private final String classPath;
  private final Limits limits;
  private final Map<String, String> environment;
  private final Progress.Listener progress;

  /** What ends a search early. Without {@code memoryBytes}, the JVM takes its usual share. */
  public record Limits(Duration time, OptionalLong memoryBytes, BooleanSupplier interrupted) {}

  /** With the jar or class path that the user gave or, failing that, the environment has. */
  public Tlc(
      Optional<String> given,
      Limits limits,
      Map<String, String> environment,
      Progress.Listener progress) {
    String named = given.orElse(environment.getOrDefault(VARIABLE, ""));
    if (named.isBlank()) {
      throw new CannotRunException(
          "this needs TLC, the TLA+ model checker. Give --tlc PATH, or set %s. %s"
              .formatted(VARIABLE, WHERE));
    }
    this.classPath = absolute(named);
    this.limits = limits;
    this.environment = environment;
    this.progress = progress;
  }

  /**
   * Searches with every core. Which trace several workers find first is a matter of luck, and it
   * need not be the shortest, so then one worker searches again.
   */
  TlcOutput check(Specification spec, boolean countActions) {
    int cores = Runtime.getRuntime().availableProcessors();
    Deadline deadline = Clock.SYSTEM.after(limits.time());
    TlcOutput first = run(spec, cores, countActions, deadline);
    if (first.hadOneWorker() || !first.endsInAFiniteTrace()) {
      return first;
    }
    progress.note("Searching again with one worker, for the shortest trace");
    TlcOutput second = run(spec, 1, countActions, deadline);
    return second.endsInAFiniteTrace() ? second : first;
  }

  /** Writes the files that TLC reads. */
  static void write(Specification spec, Path folder) throws IOException {
    Files.createDirectories(folder);
    for (Map.Entry<String, String> module : spec.modules().entrySet()) {
      Files.writeString(folder.resolve(module.getKey() + ".tla"), module.getValue());
    }
    Files.writeString(folder.resolve(spec.module() + ".cfg"), spec.config());
  }

  private TlcOutput run(Specification spec, int workers, boolean countActions, Deadline deadline) {
    try (ToolFolder folder = new ToolFolder(environment)) {
      write(spec, folder.path());
      // Without this in its home, TLC may look up a host and report its use to it.
      Path preferences = Files.createDirectory(folder.path().resolve(".tlaplus"));
      Files.writeString(preferences.resolve("esc.txt"), "NO_STATISTICS\n");
      Watch watch = new Watch(folder.path().resolve("tlc.out"), deadline);
      OptionalInt exit =
          folder.runJava(arguments(spec, workers, countActions), watch.output, watch);
      return new TlcOutput(watch.printed(), exit, watch.whyStopped);
    } catch (IOException e) {
      throw Io.failure("prepare TLC's files", e);
    }
  }

  private List<String> arguments(Specification spec, int workers, boolean countActions) {
    List<String> arguments = new ArrayList<>();
    limits.memoryBytes().ifPresent(bytes -> arguments.add("-Xmx" + bytes / 1024 + "k"));
    arguments.addAll(
        List.of(
            "-XX:+UseParallelGC",
            // A worker that runs out of memory can leave the others waiting for ever.
            "-XX:+ExitOnOutOfMemoryError",
            "-Dfile.encoding=UTF-8",
            "-Dstdout.encoding=UTF-8",
            "-Duser.language=en",
            "-Duser.country=US",
            "-Dtlc2.TLC.progressInterval=" + BETWEEN_NOTES.toSeconds(),
            "-cp",
            classPath,
            "tlc2.TLC",
            "-tool",
            "-checkpoint",
            "0",
            "-workers",
            String.valueOf(workers)));
    if (countActions) {
      // The number is the minutes between reports, of which only the last is wanted.
      arguments.addAll(List.of("-coverage", "10000"));
    }
    arguments.add(spec.module() + ".tla");
    return arguments;
  }

  /** TLC runs in another folder. */
  private static String absolute(String classPath) {
    List<Path> entries =
        Stream.of(classPath.strip().split(File.pathSeparator))
            .filter(entry -> !entry.isEmpty())
            .map(entry -> Path.of(entry).toAbsolutePath())
            .toList();
    for (Path entry : entries) {
      if (!Files.exists(entry.endsWith("*") ? entry.resolveSibling(".") : entry)) {
        throw new CannotRunException("cannot find TLC: " + entry + " does not exist. " + WHERE);
      }
    }
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /** Says how far TLC has come, and whether it must stop. */
  private final class Watch implements BooleanSupplier {
    private final Path output;
    private final Deadline deadline;
    private Optional<String> whyStopped = Optional.empty();
    private Deadline nextNote = Clock.SYSTEM.after(BETWEEN_NOTES);

    Watch(Path output, Deadline deadline) {
      this.output = output;
      this.deadline = deadline;
    }

    @Override
    public boolean getAsBoolean() {
      if (limits.interrupted().getAsBoolean()) {
        whyStopped = Optional.of("The search was interrupted");
      } else if (deadline.passed()) {
        whyStopped = Optional.of("The time that --budget allows ran out");
      } else if (output.toFile().length() > MOST_OUTPUT_BYTES) {
        whyStopped = Optional.of("TLC printed over " + Words.bytes(MOST_OUTPUT_BYTES));
      } else if (output.toFile().getUsableSpace() < LEAST_FREE_BYTES) {
        whyStopped = Optional.of("The disk of mqlab's cache was nearly full");
      } else if (nextNote.passed()) {
        nextNote = Clock.SYSTEM.after(BETWEEN_NOTES);
        new TlcOutput(printed(), OptionalInt.empty(), Optional.empty())
            .states()
            .ifPresent(states -> progress.note(Words.count(states, "state") + " so far"));
      }
      return whyStopped.isPresent();
    }

    String printed() {
      return new String(
          Io.attempt("read what TLC printed", () -> Files.readAllBytes(output)), UTF_8);
    }
  }
}
