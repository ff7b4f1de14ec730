package io.mqlab.rocketmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Position;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Progress;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Queue;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The rules on consumer groups. Commits trail a healthy consumer, so a group is behind only if, at
 * the end of the watch, it has not committed what was there at the start.
 */
final class LagRules {
  private static final long FEWEST_BEHIND = 100;
  private static final double COMMIT_SECONDS = 5;
  private static final double SHORTEST_WATCH_SECONDS = 6;

  /** A group that filters by tag passes the messages of others only when its long poll ends. */
  private static final double TRAILING_SECONDS = 30;

  private static final double WARNED_SECONDS = 15 * 60;
  private static final double LEAST_CHANGE = 0.1;
  private static final double MOST_OF_THE_LAG = 0.9;
  private static final String WHY =
      "Messages wait longer, and any that retention removes first are never read.";

  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("consumer-lag", LagRules::lag),
          new Rule<>("commit-beyond-end", LagRules::commitsBeyondEnd));

  private record Lag(Finding.Severity severity, String evidence) {}

  private LagRules() {}

  private static void lag(Snapshot cluster, RuleOutput output) {
    List<Progress> groups = cluster.groups().get();
    if (!groups.isEmpty() && cluster.seconds() < SHORTEST_WATCH_SECONDS) {
      throw new Observed.Unseen(
          "The watch was shorter than the usual time between two commits. Give a longer"
              + " --duration.");
    }
    GroupedFindings found = output.about("group");
    GroupedFindings inOneQueue = output.about("group");
    GroupedFindings inBusiestQueue = output.about("group");
    for (Progress progress : groups) {
      if (sum(progress, it -> it.queue().ends().get(0) - it.next()) < FEWEST_BEHIND) {
        continue;
      }
      try {
        long behind = sum(progress, it -> it.queue().end() - it.next());
        Lag lag = judge(progress, behind, cluster.seconds());
        Position furthest =
            Collections.max(
                progress.positions(), Comparator.comparingLong(it -> it.queue().end() - it.next()));
        long there = furthest.queue().end() - furthest.next();
        boolean several = progress.positions().size() > 1;
        boolean one =
            several && there >= MOST_OF_THE_LAG * (double) behind && progress.members().get() > 0;
        String where =
            several
                ? " (%s in the queue %s)".formatted(Words.count(there), furthest.queue().name())
                : "";
        (!one
                ? found
                : QueueRules.isBusiest(
                        furthest.queue(),
                        progress.positions().stream().map(Position::queue).toList())
                    ? inBusiestQueue
                    : inOneQueue)
            .add(
                lag.severity(),
                progress.group() + " on topic " + progress.topic(),
                (double) behind,
                "is " + Words.count(behind, "offset") + " behind" + where + ", " + lag.evidence(),
                cluster.mqadmin("consumerProgress", "-g", progress.group()));
      } catch (Observed.Unseen e) {
        output.notChecked(e.reason());
      }
    }
    String inVain = "More consumers cannot help, since one reads all of a queue. ";
    inBusiestQueue.report(WHY, inVain + "Spread the topic's messages evenly.", "uneven-queues");
    inOneQueue.report(WHY, inVain + "Find out why that consumer is slow.");
    found.report(
        WHY,
        "Start the consumers, add some (up to one for each queue), or look in their logs for a"
            + " message that blocks them. Delete a group that is no longer used.");
    cluster.gaps().forEach(output::notChecked);
  }

  /** The first commit is held against the last end, so that none can have overtaken it. */
  private static void commitsBeyondEnd(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("group");
    for (Progress progress : cluster.groups().get()) {
      List<String> beyond =
          progress.positions().stream()
              .filter(it -> Math.min(it.first(), it.last()) > it.queue().end())
              .map(
                  it ->
                      "offset %s where the queue %s ends at %s"
                          .formatted(
                              Words.count(it.last()),
                              it.queue().name(),
                              Words.count(it.queue().end())))
              .toList();
      if (!beyond.isEmpty()) {
        found.add(
            WARNING,
            progress.group() + " on topic " + progress.topic(),
            beyond.size(),
            "has committed " + Words.some(beyond),
            cluster.mqadmin("consumerProgress", "-g", progress.group()));
      }
    }
    found.report(
        "Messages that are written below the commit are skipped, and show as no lag.",
        "Move the commit back with 'mqadmin resetOffsetByTime', to before the log was cut back.");
    cluster.gaps().forEach(output::notChecked);
  }

  private static Lag judge(Progress group, long behind, double seconds) {
    int members = group.members().get();
    double arriving = (double) sum(group, it -> it.queue().written()) / seconds;
    long read = sum(group, it -> it.last() - it.first());
    double reading = (double) read / seconds;
    String rates =
        ": it reads " + Words.rate(reading) + " while " + Words.rate(arriving) + " arrive";
    if (read == 0 && members == 0) {
      return new Lag(arriving > 0 ? WARNING : INFO, "and stalled with no members" + rates);
    }
    List<Position> stuck =
        group.positions().stream()
            .filter(it -> it.last() == it.first() && it.queue().ends().get(0) > it.next())
            .toList();
    double waited = stuck.stream().mapToDouble(it -> waited(it, seconds)).max().orElse(0);
    if (read == 0 || waited >= 3 * TRAILING_SECONDS) {
      boolean sure = waited >= 3 * TRAILING_SECONDS;
      return new Lag(
          sure ? WARNING : INFO,
          (sure ? "and stalled in " : "and is stalled or commits seldom in ")
              + Words.count(stuck.size(), "queue")
              + ", with "
              + Words.count(members, "member")
              + rates);
    }
    // The commits that were seen may cover a little less than the watch, or a little more.
    double most = (double) read / (seconds - COMMIT_SECONDS);
    double least = (double) read / (seconds + COMMIT_SECONDS);
    if (most < arriving * (1 - LEAST_CHANGE)) {
      boolean steady =
          IntStream.range(0, group.positions().get(0).queue().ends().size() - 1)
                  .filter(interval -> sum(group, it -> it.queue().writtenIn(interval)) > 0)
                  .count()
              > 1;
      return new Lag(
          steady && behind >= TRAILING_SECONDS * arriving ? WARNING : INFO,
          "and the lag is growing" + rates);
    }
    if (least > arriving * (1 + LEAST_CHANGE)) {
      double left = (double) behind / (reading - arriving);
      return new Lag(
          left >= WARNED_SECONDS ? WARNING : INFO,
          "and the lag is draining%s, so it catches up in about %s s"
              .formatted(rates, Words.count((long) Math.ceil(left))));
    }
    return new Lag(
        behind >= WARNED_SECONDS * reading ? WARNING : INFO, "with no clear trend" + rates);
  }

  /** How long the oldest unread message has been there, by the rate of writing if there is one. */
  private static double waited(Position position, double seconds) {
    Queue queue = position.queue();
    return queue.written() == 0
        ? queue.quietSeconds()
        : IntStream.range(0, queue.ends().size() - 1)
                .allMatch(interval -> queue.writtenIn(interval) > 0)
            ? (double) (queue.end() - position.next()) * seconds / (double) queue.written()
            : seconds;
  }

  private static long sum(Progress progress, ToLongFunction<Position> figure) {
    return progress.positions().stream().mapToLong(it -> Math.max(0, figure.applyAsLong(it))).sum();
  }
}
