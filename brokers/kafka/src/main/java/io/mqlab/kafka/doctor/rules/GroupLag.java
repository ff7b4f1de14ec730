package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot;
import io.mqlab.kafka.doctor.inspect.PartitionSpread;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * Where one group stands in one topic. A broker knows only commits, which trail a healthy consumer
 * by its commit interval. So a group is behind only if it was so just after a commit, or if it did
 * not commit at all.
 */
record GroupLag(
    GroupSnapshot group, TopicSnapshot topic, GroupSnapshot.Progress progress, Snapshot.Span span) {
  private static final long FEWEST_MESSAGES = 100;
  private static final double LEAST_GROWTH = 0.1;
  private static final double WARNED_SECONDS = 15 * 60;

  /** Longer than the 5 s at which consumers commit by default. */
  static final double SHORTEST_WATCH_SECONDS = 6;

  /** Longer than the 30 s of Kafka Streams and the 60 s of Kafka Connect. */
  private static final double SURELY_STALLED_SECONDS = 90;

  private static final String TOO_SHORT =
      "The watch saw no commit, and was shorter than the usual time between two. Give a longer"
          + " --duration.";

  private static final String WATCH_LONGER =
      "Give --duration 2m, to tell a stall from a long commit interval.";

  /** The share of the lag by which the partitions that are behind are told from the rest. */
  private static final double MOST_OF_THE_LAG = 0.9;

  /**
   * What was found.
   *
   * @param cause the rule that explains it
   */
  record Lag(
      long messages,
      Finding.Severity severity,
      String evidence,
      String remedy,
      Optional<String> cause) {}

  private record Advice(String remedy, Optional<String> cause) {}

  String subject() {
    return "group " + group.name() + " on topic " + topic.name();
  }

  /** A group that committed, and was still behind by more than the time between polls. */
  Optional<Lag> moving() {
    List<GroupSnapshot.Position> moved =
        progress.positions().stream()
            .filter(position -> position.lagAtCommit().isPresent())
            .toList();
    long lagAtCommit = moved.stream().mapToLong(it -> it.lagAtCommit().orElseThrow()).sum();
    double theirRate =
        (double) moved.stream().mapToLong(GroupSnapshot.Position::written).sum() / span.seconds();
    if (lagAtCommit < FEWEST_MESSAGES || lagAtCommit < theirRate * (2 * span.longestGap() + 1)) {
      return Optional.empty();
    }
    long lag = progress.positions().stream().mapToLong(GroupSnapshot.Position::lag).sum();
    double writing = (double) progress.whole().written() / span.seconds();
    String behind = Words.count(lag, "offset") + " behind" + byPartition();
    if (progress.atCommits().size() < 2) {
      return found(
          lag,
          INFO,
          "It is %s, and committed only once in %s, which shows no trend."
              .formatted(behind, span.text()),
          "Give a longer --duration.");
    }
    GroupSnapshot.Totals first = progress.atCommits().get(0);
    GroupSnapshot.Totals last = progress.atCommits().get(1);
    double seconds = last.seconds() - first.seconds();
    double reading = (double) (last.read() - first.read()) / seconds;
    double arriving = (double) (last.written() - first.written()) / seconds;
    double growth = arriving - reading;
    // A commit shows only at the next poll, and by then more has been written.
    double noise = arriving * Math.max(LEAST_GROWTH, span.longestGap() / seconds);
    long overall = progress.whole().written() - progress.whole().read();
    String rates =
        ": it reads " + Words.rate(reading) + " while " + Words.rate(arriving) + " arrive.";
    if (growth > noise && overall > 0) {
      return found(
          lag,
          progress.steady() ? WARNING : INFO,
          "The lag is growing. It is %s%s".formatted(behind, rates)
              + (progress.steady()
                  ? " At these rates it never catches up."
                  : " The writes came in a burst."),
          faster());
    }
    if (-growth > noise && overall < 0) {
      double left = (double) lag / -growth;
      return found(
          lag,
          left >= WARNED_SECONDS ? WARNING : INFO,
          "The lag is draining. It is %s%s It will catch up in about %s."
              .formatted(behind, rates, time(left)),
          new Advice(faster().remedy() + " Or wait.", faster().cause()));
    }
    double delay = writing > 0 ? (double) lag / writing : 0;
    return found(
        lag,
        delay >= WARNED_SECONDS && progress.steady() ? WARNING : INFO,
        "The lag shows no clear trend. It is %s%s"
                .formatted(behind, delay > 0 ? ", or " + time(delay) + " of traffic" : "")
            + rates,
        faster());
  }

  /** Partitions in which real messages waited through the watch, and nothing was committed. */
  Optional<Lag> stalled(RuleOutput output) {
    long messages = 0;
    long held = 0;
    boolean exact = true;
    double age = 0;
    List<String> stuck = new ArrayList<>();
    for (GroupSnapshot.Position position : progress.positions()) {
      Optional<GroupSnapshot.Unread> unread =
          position.waiting() ? output.need(position.unread(), subject()) : Optional.empty();
      if (unread.isPresent() && unread.get().messages() > 1 && !heldBack(unread.get())) {
        stuck.add(String.valueOf(position.partition()));
        held += unread.get().held();
        messages += unread.get().messages();
        exact &= unread.get().exact();
        age = Math.max(age, waited(position, unread.get()));
      }
    }
    boolean old = age >= SURELY_STALLED_SECONDS;
    boolean abandoned = group.joins() && group.members().isEmpty();
    if (stuck.isEmpty() || (messages < FEWEST_MESSAGES && !old)) {
      return Optional.empty();
    }
    if (!old && !abandoned && span.seconds() < SHORTEST_WATCH_SECONDS) {
      output.skip(TOO_SHORT, subject());
      return Optional.empty();
    }
    String evidence =
        (old || abandoned ? "It is stalled: " : "It is stalled, or commits seldom: ")
            + (exact ? "" : "about ")
            + Words.count(messages, "message")
            + " wait in "
            + (stuck.size() == 1 ? "partition " : "partitions ")
            + Words.some(stuck)
            + ", the oldest for "
            + time(Math.max(age, span.seconds()))
            + ", and nothing was committed there in "
            + span.text()
            + ". "
            + (held >= FEWEST_MESSAGES
                ? "An open transaction lies before " + Words.count(held) + " of them. "
                : "");
    boolean arriving = progress.whole().written() > 0;
    if (group.members().isEmpty()) {
      return found(
          messages,
          arriving && (old || abandoned) ? WARNING : INFO,
          evidence + "The group has no members" + (arriving ? "." : ", and the topic is quiet."),
          old || abandoned
              ? "Start its consumers, or delete the group if it is no longer used."
              : WATCH_LONGER);
    }
    return found(
        messages,
        old ? WARNING : INFO,
        "%sThe group has %s".formatted(evidence, Words.count(group.members().size(), "member"))
            + (group.stable() ? "." : ", and is rebalancing."),
        group.rebalances().throughout()
            ? new Advice("End the rebalances first.", Optional.of(GroupRules.REBALANCING))
            : new Advice(
                old
                    ? "Look at the consumers' logs for a message that always fails, a blocked"
                        + " thread, or polls further apart than max.poll.interval.ms."
                    : WATCH_LONGER,
                Optional.empty()));
  }

  /** Timestamps are the producer's to choose, so the rate of writing must bear them out. */
  private double waited(GroupSnapshot.Position position, GroupSnapshot.Unread unread) {
    double byRate =
        position.written() == 0
            ? Double.MAX_VALUE
            : (double) position.lag() * span.seconds() / (double) position.written();
    return Math.max(span.seconds(), Math.min(unread.ageSeconds(), byRate));
  }

  /** Whether the group is at work, and has read all that read_committed lets it. */
  private boolean heldBack(GroupSnapshot.Unread unread) {
    return !group.members().isEmpty() && unread.messages() - unread.held() <= 1;
  }

  /** A transaction that stays open stops read_committed consumers, through no fault of theirs. */
  Optional<Lag> heldBack() {
    long held = 0;
    double age = 0;
    for (GroupSnapshot.Position position : progress.positions()) {
      Optional<GroupSnapshot.Unread> unread = position.unread().ifSeen().filter(this::heldBack);
      if (position.waiting() && unread.isPresent() && unread.get().held() > 0) {
        held += unread.get().held();
        age = Math.max(age, waited(position, unread.get()));
      }
    }
    if (held < FEWEST_MESSAGES) {
      return Optional.empty();
    }
    return found(
        held,
        age >= SURELY_STALLED_SECONDS ? WARNING : INFO,
        "It has read all that it may: an open transaction holds back %s%s, the oldest for %s."
            .formatted(Words.count(held, "message"), byPartition(), time(age)),
        "If this lasts, look for the transaction with 'kafka-transactions.sh find-hanging'. More"
            + " consumers cannot help.");
  }

  private static Optional<Lag> found(
      long messages, Finding.Severity severity, String evidence, String remedy) {
    return found(messages, severity, evidence, new Advice(remedy, Optional.empty()));
  }

  private static Optional<Lag> found(
      long messages, Finding.Severity severity, String evidence, Advice advice) {
    return Optional.of(new Lag(messages, severity, evidence, advice.remedy(), advice.cause()));
  }

  /** The fewest partitions that hold nearly all the lag, the furthest behind first. */
  private List<GroupSnapshot.Position> behind() {
    List<GroupSnapshot.Position> behind = new ArrayList<>();
    long all = progress.positions().stream().mapToLong(GroupSnapshot.Position::lag).sum();
    long counted = 0;
    for (GroupSnapshot.Position position :
        progress.positions().stream().sorted(Comparator.comparing(it -> -it.lag())).toList()) {
      if (counted < MOST_OF_THE_LAG * (double) all) {
        behind.add(position);
        counted += position.lag();
      }
    }
    return behind;
  }

  private String byPartition() {
    List<String> each =
        behind().stream()
            .map(it -> Words.count(it.lag()) + " in partition " + it.partition())
            .toList();
    return topic.partitions().size() == 1 ? "" : " (" + Words.some(each) + ")";
  }

  /** Another consumer helps only by taking a partition from one that is behind in several. */
  private Advice faster() {
    if (GroupRules.rebalancing(group, span).filter(WARNING::equals).isPresent()) {
      return new Advice(
          "End the rebalances first: each one stops the reading.",
          Optional.of(GroupRules.REBALANCING));
    }
    List<TopicPartition> behind =
        behind().stream().map(it -> new TopicPartition(topic.name(), it.partition())).toList();
    int partitions = topic.partitions().size();
    if (behind.size() == 1 && partitions > 1) {
      int partition = behind.get(0).partition();
      String lead = "More consumers cannot help, since one reads all of partition " + partition;
      return PartitionSkew.of(topic, span)
          .filter(skew -> PartitionSpread.uneven(topic).orElseThrow().hottest() == partition)
          .map(
              skew ->
                  new Advice(
                      lead + ". Spread the topic's messages evenly, or process them faster.",
                      Optional.of(skew.cause())))
          .orElse(
              new Advice(
                  lead + ". Find out why that one is slower than the others.", Optional.empty()));
    }
    boolean doubledUp =
        group.members().stream().anyMatch(own -> behind.stream().filter(own::contains).count() > 1);
    int members = group.members().size();
    return new Advice(
        doubledUp && members < partitions
            ? "Add consumers: it has %s, and %s partitions can keep as many busy."
                .formatted(members, partitions)
            : "Make the processing faster, or add partitions and consumers together.",
        Optional.empty());
  }

  private static String time(double seconds) {
    if (seconds < 120) {
      return Math.max(1, Math.round(seconds)) + " s";
    }
    return seconds < 7200
        ? Math.round(seconds / 60) + " min"
        : Words.count(Math.round(seconds / 3600)) + " h";
  }
}
