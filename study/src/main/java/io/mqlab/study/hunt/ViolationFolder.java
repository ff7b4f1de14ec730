package io.mqlab.study.hunt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.HuntResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;

/** Writes what a maintainer needs of a violation: how to see it, the evidence, and the logs. */
record ViolationFolder(RunFolder folder) {
  private static final int MOST_OPERATIONS = 20;
  private static final int LONGEST_OPERATION = 400;

  /** The run is the smallest that showed it. What an earlier call wrote is replaced. */
  void write(HuntResult.Violation violation, RunFolder run) {
    RunResult result = run.readResult();
    try {
      if (Files.exists(folder.path())) {
        PathUtils.deleteDirectory(folder.path());
      }
      Files.createDirectories(folder.path());
      PathUtils.copyDirectory(run.path(), folder.path());
    } catch (IOException e) {
      throw Io.failure("write " + folder.path(), e);
    }
    List<String> parts = new ArrayList<>();
    parts.add("# " + String.join(", ", violation.failure()));
    section(parts, "What happened", List.of(result.reason()));
    section(parts, "Versions", violation.versions());
    section(
        parts,
        "Faults",
        result.faults().stream()
            .map(
                it ->
                    "%s to %s, %s: %s"
                        .formatted(
                            Words.seconds(it.startMs()),
                            Words.seconds(it.endMs()),
                            it.name(),
                            it.description()))
            .toList());
    section(
        parts,
        "What the checkers found",
        result.checks().values().stream()
            .filter(it -> it.verdict() == Verdict.FAIL && result.operations() == null)
            .map(CheckResult::explanation)
            .toList());
    section(parts, "The operations that show it, from history.edn", operations(result, run));
    section(parts, "It is like these entries of mqlab's catalogue", violation.known());
    parts.add("## To see it again");
    parts.add("    mqlab run scenario.yaml");
    parts.add(
        violation.repeats() == 0
            ? "It was not run again, so how often it fails is not known."
            : "Played again with new seeds, its faults led to this in %s of %s."
                .formatted(violation.failed(), Words.count(violation.repeats(), "run")));
    parts.add(
        "Each node's log is in `logs/`, every setting in force is in `result.json`, and"
            + " `report.html` draws the run.");
    folder.write(folder.path().resolve("README.md"), String.join("\n\n", parts) + "\n");
  }

  /** As a block of code, in which no text is markup. */
  private static void section(List<String> parts, String title, List<String> lines) {
    if (!lines.isEmpty()) {
      parts.add("## " + title);
      parts.add(
          lines.stream()
              .flatMap(String::lines)
              .map("    "::concat)
              .collect(Collectors.joining("\n")));
    }
  }

  /** A queue's checkers quote theirs in their explanations. */
  private static List<String> operations(RunResult result, RunFolder run) {
    if (result.operations() == null) {
      return List.of();
    }
    List<Integer> witness = result.operations().witness().stream().limit(MOST_OPERATIONS).toList();
    List<String> found = new ArrayList<>();
    try (Stream<String> lines = Files.lines(run.history(), UTF_8)) {
      int[] position = {0};
      lines.forEachOrdered(
          line -> {
            if (witness.contains(position[0]++)) {
              found.add(StringUtils.abbreviate(line, LONGEST_OPERATION));
            }
          });
    } catch (IOException e) {
      throw RunFolder.unreadable(run.history(), e);
    }
    return found;
  }
}
