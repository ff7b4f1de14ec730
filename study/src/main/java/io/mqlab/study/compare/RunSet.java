package io.mqlab.study.compare;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Io;
import io.mqlab.result.compare.Series;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SeriesFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The runs in a folder: one run, a series, or run folders that the user has gathered.
 *
 * @param notRun how many runs of a series were planned and never begun
 */
public record RunSet(String name, Optional<String> varied, List<VariantRuns> groups, long notRun) {
  public static RunSet read(Path given) {
    boolean namesOurFile =
        Files.isRegularFile(given)
            && (given.endsWith("result.json") || given.endsWith("series.json"));
    Path path = namesOurFile ? given.resolveSibling(".") : given;
    if (!Files.isDirectory(path)) {
      throw new BadInputException(
          path + (Files.exists(path) ? " is not a folder of runs." : " does not exist."));
    }
    String name = Objects.toString(path.toAbsolutePath().normalize().getFileName(), "/");
    SeriesFolder series = new SeriesFolder(path);
    if (series.holdsSeries()) {
      return ofSeries(name, series);
    }
    RunFolder run = new RunFolder(path);
    return gathered(name, isRun(run) ? List.of(run) : runsIn(path));
  }

  private static RunSet ofSeries(String name, SeriesFolder folder) {
    Series series = folder.read();
    Map<List<String>, VariantRuns> groups = new LinkedHashMap<>();
    long notRun = 0;
    Set<String> seen = new HashSet<>();
    for (Series.Entry entry : series.runs()) {
      VariantRuns group =
          groups.computeIfAbsent(
              List.of(entry.scenario(), entry.variant()),
              unused -> new VariantRuns(entry.scenario(), entry.variant(), new ArrayList<>()));
      // A run that is still listed as planned has a result if mqlab was killed just after it.
      if (entry.state() == Series.State.PLANNED && !Files.exists(folder.run(entry).result())) {
        notRun++;
      } else {
        group.runs().add(once(ComparedRun.of(folder.run(entry), entry), seen));
      }
    }
    return new RunSet(
        name, Optional.ofNullable(series.varied()), List.copyOf(groups.values()), notRun);
  }

  private static RunSet gathered(String name, List<RunFolder> folders) {
    Map<String, VariantRuns> groups = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (RunFolder folder : folders) {
      ComparedRun run = once(ComparedRun.of(folder), seen);
      groups
          .computeIfAbsent(
              Objects.requireNonNull(run.result()).name(),
              scenario -> new VariantRuns(scenario, "", new ArrayList<>()))
          .runs()
          .add(run);
    }
    for (VariantRuns group : groups.values()) {
      Optional<String> setting = Differences.settingThatVariesWithin(group);
      if (setting.isPresent()) {
        throw new BadInputException(
            "the runs called %s in %s are not repeats: they differ in %s."
                    .formatted(group.scenario(), name, setting.get())
                + " Name one run's folder, or gather only repeats.");
      }
    }
    return new RunSet(name, Optional.empty(), List.copyOf(groups.values()), 0);
  }

  /** Copies of one run would agree perfectly, and pass for strong evidence. */
  private static ComparedRun once(ComparedRun run, Set<String> seen) {
    RunResult result = run.result();
    return result == null || seen.add(result.runId())
        ? run
        : run.setAside("it is a copy of another run.");
  }

  private static List<RunFolder> runsIn(Path path) {

    List<RunFolder> runs =
        Io.entries(path).stream().map(RunFolder::new).filter(RunSet::isRun).toList();
    if (runs.isEmpty()) {
      throw new BadInputException(
          path + " holds no runs. Give the folder of a run, or of a series made with --repeat.");
    }
    return runs;
  }

  private static boolean isRun(RunFolder folder) {
    return Files.exists(folder.result()) || Files.exists(folder.scenario());
  }
}
