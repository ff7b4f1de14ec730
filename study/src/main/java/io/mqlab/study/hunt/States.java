package io.mqlab.study.hunt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mqlab.api.Io;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the runs have shown so far: kinds of error, of log line and of change, and how high epochs
 * went.
 */
final class States {
  private static final int MOST = 200_000;
  private static final int TELLING_WORDS = 8;
  private static final int TELLING_CHARACTERS = 400;
  private static final Pattern WORD = Pattern.compile("(?<![\\w/-])[A-Za-z]{2,}(?![\\w/-])");
  private static final Pattern EPOCH =
      Pattern.compile("(?i)(\\w*(?:epoch|term))[ =:]{1,3}(\\d{1,9})\\b");

  private final Set<String> seen = new HashSet<>();

  int count() {
    return seen.size();
  }

  /** Returns how many of the run's are new. */
  int add(RunResult result, RunFolder folder) {
    int before = seen.size();
    result.sendErrors().keySet().forEach(error -> add("error " + error));
    result.findings().forEach(finding -> add("finding " + finding.rule()));
    for (NodeTimeline node : result.nodes()) {
      List<NodeTimeline.Span> spans = node.spans();
      for (int at = 1; at < spans.size(); at++) {
        add(
            spans.get(at - 1).state()
                + " to "
                + spans.get(at).state()
                + spans.get(at).partitioned());
      }
    }
    if (Files.isDirectory(folder.logs())) {
      Io.entries(folder.logs()).forEach(this::addLog);
    }
    return seen.size() - before;
  }

  private void addLog(Path log) {
    // Any bytes are Latin-1, and only the ASCII among them counts.
    try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
      lines.forEach(this::addLine);
    } catch (IOException e) {
      throw Io.failure("read " + log, e);
    }
  }

  /** A line's kind is its first words, without any that hold a number, a name or a path. */
  void addLine(String line) {
    if (line.isEmpty() || Character.isWhitespace(line.charAt(0))) {
      return;
    }
    String head = line.substring(0, Math.min(line.length(), TELLING_CHARACTERS));
    add(
        WORD.matcher(head)
            .results()
            .limit(TELLING_WORDS)
            .map(it -> it.group())
            .collect(Collectors.joining(" ")));
    for (Matcher epoch = EPOCH.matcher(head); epoch.find(); ) {
      add(epoch.group(1) + " " + Integer.highestOneBit(Integer.parseInt(epoch.group(2))));
    }
  }

  private void add(String state) {
    if (seen.size() < MOST) {
      seen.add(state);
    }
  }
}
