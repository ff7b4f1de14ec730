package io.mqlab.study.compare;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.result.compare.TrendResult;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.HuntResult;
import io.mqlab.result.study.ShrinkResult;
import io.mqlab.result.study.TuneResult;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Every run below a folder, in lines of like runs.
 *
 * @param lines each oldest first; the one with the newest run comes first
 * @param passedOver folders that hold something else, or cannot be read, each with the reason
 * @param unfinished those of them with a run that began after the newest result, and left none
 */
public record RunHistory(
    String name, List<VariantRuns> lines, List<String> passedOver, List<String> unfinished) {
  private static final int DEEPEST = 6;
  private static final int MISSED_TURNS = 3;
  public static final int MOST_RUNS = 5000;

  /** The newest so many of each line. */
  public static RunHistory read(Path folder, int last) {
    refuseIf(
        !Files.isDirectory(folder),
        folder + (Files.exists(folder) ? " is not a folder of runs." : " does not exist."));
    List<ComparedRun> runs = new ArrayList<>();
    List<String> passedOver = new ArrayList<>();
    List<RunFolder> unreadable = new ArrayList<>();
    gather(folder, folder, runs, passedOver, unreadable);
    refuseIf(
        runs.isEmpty(),
        folder
            + " holds no runs of bench, stress or verify."
            + passedOver.stream().limit(1).map(it -> " " + it).collect(Collectors.joining()));
    runs.sort(Comparator.comparing(RunHistory::start));
    Map<Map<String, Object>, List<ComparedRun>> alike = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (ComparedRun run : runs) {
      if (seen.add(result(run).runId())) {
        alike.computeIfAbsent(Differences.identity(result(run)), any -> new ArrayList<>()).add(run);
      } else {
        passedOver.add(folder.relativize(run.folder()) + " is a copy of another run.");
      }
    }
    List<VariantRuns> lines =
        alike.values().stream()
            .map(all -> all.subList(Math.max(0, all.size() - last), all.size()))
            .sorted(
                Comparator.<List<ComparedRun>, Instant>comparing(it -> start(it.get(it.size() - 1)))
                    .reversed())
            .map(all -> new VariantRuns(result(all.get(all.size() - 1)).name(), "", all))
            .toList();
    long ended = new RunFolder(runs.get(runs.size() - 1).folder()).result().toFile().lastModified();
    return new RunHistory(
        Objects.toString(folder.toAbsolutePath().normalize().getFileName(), "/"),
        lines,
        passedOver,
        unreadable.stream()
            .filter(it -> it.scenario().toFile().lastModified() > ended)
            .map(it -> folder.relativize(it.path()).toString())
            .toList());
  }

  /**
   * Whether a line is still being run: it has not missed several turns, of its own or the newest
   * line's.
   */
  boolean isCurrent(VariantRuns line) {
    Duration turn =
        ObjectUtils.max(longestPause(line), longestPause(lines.get(0)), Duration.ofHours(8));
    return !latestStart(line)
        .plus(turn.multipliedBy(MISSED_TURNS))
        .isBefore(latestStart(lines.get(0)));
  }

  /**
   * Whether it began when another line of its scenario had ended, as after a change of settings.
   */
  boolean succeedsAnother(VariantRuns line) {
    return lines.stream()
        .anyMatch(
            it ->
                it.scenario().equals(line.scenario())
                    && it.runs().size() >= Shifts.FEWEST_RUNS
                    && latestStart(it).isBefore(start(line.runs().get(0))));
  }

  private static Duration longestPause(VariantRuns line) {
    List<ComparedRun> runs = line.runs();
    return IntStream.range(Math.max(1, runs.size() - Shifts.FEWEST_RUNS), runs.size())
        .mapToObj(at -> Duration.between(start(runs.get(at - 1)), start(runs.get(at))))
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  private static Instant latestStart(VariantRuns line) {
    return start(line.runs().get(line.runs().size() - 1));
  }

  private static void gather(
      Path root,
      Path folder,
      List<ComparedRun> runs,
      List<String> passedOver,
      List<RunFolder> unreadable) {
    RunFolder own = new RunFolder(folder);
    String place = folder.equals(root) ? "It" : root.relativize(folder).toString();
    try {
      if (own.holds(TrendResult.class)) {
        return;
      }
      if (Stream.of(TuneResult.class, HuntResult.class, CatalogResult.class, ShrinkResult.class)
          .anyMatch(own::holds)) {
        passedOver.add(place + " holds the trials of a search, or of the catalogue.");
        return;
      }
      if (Files.exists(own.result()) || Files.exists(own.scenario())) {
        ComparedRun run = ComparedRun.of(own);
        start(run);
        runs.add(run);
      } else if (root.relativize(folder).getNameCount() >= DEEPEST) {
        passedOver.add(place + " is more than " + DEEPEST + " folders deep.");
        return;
      }
    } catch (BadInputException e) {
      passedOver.add(String.valueOf(e.getMessage()).replace(root + "/", ""));
      if (!Files.exists(own.result())) {
        unreadable.add(own);
      }
      return;
    }
    refuseIf(
        runs.size() > MOST_RUNS,
        root + " holds over " + Words.count(MOST_RUNS, "run") + ". Move the oldest away.");
    if (!Files.exists(own.result())) {
      Io.entries(folder).stream()
          .filter(Files::isDirectory)
          .sorted()
          .forEach(it -> gather(root, it, runs, passedOver, unreadable));
    }
  }

  static RunResult result(ComparedRun run) {
    return Objects.requireNonNull(run.result());
  }

  private static Instant start(ComparedRun run) {
    try {
      return Instant.parse(result(run).startedAt());
    } catch (DateTimeParseException e) {
      throw new BadInputException(run.folder() + " has a start that is no time.", e);
    }
  }
}
