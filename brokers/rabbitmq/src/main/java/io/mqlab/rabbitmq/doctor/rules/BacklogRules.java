package io.mqlab.rabbitmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Version;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.doctor.inspect.QueueSnapshot;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** How much queues hold, and what bounds it. */
final class BacklogRules {
  private static final long LONG = 10_000;
  private static final double LONG_SECONDS = 10;
  private static final double WARNED_DRAIN_SECONDS = 15 * 60;
  private static final long LEAST_GROWTH = 500;
  private static final double LEAST_GROWTH_SHARE = 0.1;
  private static final long LAZY_BACKLOG = 100_000;
  private static final long SHORT = 1000;
  private static final double FAST = 1000;
  private static final String WHY =
      "Messages wait longer, and a backlog takes memory and disk until an alarm blocks every"
          + " publisher.";
  private static final String FASTER =
      "Start or add consumers, or make them faster. If nothing is to read it, unbind the queue.";

  static final Rule<Snapshot> LAZY = new Rule<>("lazy-mode", BacklogRules::lazy);
  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("long-queue", BacklogRules::tooLong),
          new Rule<>("growing-queue", BacklogRules::growing),
          new Rule<>("unbounded-queue", BacklogRules::unbounded),
          LAZY);

  /** Queues that are behind, by whether another consumer would be given anything. */
  private record Backlogs(
      GroupedFindings shared, GroupedFindings single, GroupedFindings unacknowledged) {
    Backlogs(RuleOutput output) {
      this(output.about("queue"), output.about("queue"), output.about("queue"));
    }

    GroupedFindings like(QueueSnapshot queue) {
      if (queue.item().has(QueueSnapshot.UNACKED) && PrefetchRules.piledUp(queue)) {
        return unacknowledged;
      }
      boolean oneAtATime = queue.setting("single-active-consumer").asBoolean();
      return oneAtATime && queue.item().number("consumers") > 0 ? single : shared;
    }

    void report() {
      shared.report(WHY, FASTER);
      unacknowledged.report(
          WHY,
          "Its consumers hold messages that they do not acknowledge. Mend that first.",
          "unacked-pile");
      single.report(
          WHY,
          "More consumers cannot help, since x-single-active-consumer lets one read at a time. Make"
              + " that one faster, or spread the messages over several queues.");
    }
  }

  private BacklogRules() {}

  private static void tooLong(Snapshot cluster, RuleOutput output) {
    boolean rates = cluster.hasRates();
    Backlogs found = new Backlogs(output);
    for (QueueSnapshot queue : cluster.queues(output, QueueSnapshot.READY)) {
      long least = queue.item().lowest(QueueSnapshot.READY);
      if (queue.keepsMessages() || least < LONG || least < LONG_SECONDS * queue.delivered()) {
        continue;
      }
      long ready = queue.item().number(QueueSnapshot.READY);
      long consumers = queue.item().number("consumers");
      double shrinking =
          (double) (queue.item().series(QueueSnapshot.READY)[0] - ready) / cluster.seconds();
      boolean soonEmpty = shrinking > 0 && ready / shrinking < WARNED_DRAIN_SECONDS;
      found
          .like(queue)
          .add(
              soonEmpty || (!rates && consumers > 0) ? INFO : WARNING,
              queue.name(),
              (double) ready,
              "has %s ready and %s"
                      .formatted(Words.count(ready, "message"), Words.count(consumers, "consumer"))
                  + (rates ? ", and delivers " + Words.rate(queue.delivered()) : "")
                  + (soonEmpty
                      ? "; it will be empty in about %s s"
                          .formatted(Words.count((long) Math.ceil(ready / shrinking)))
                      : ""),
              queue.listConsumers());
    }
    found.report();
  }

  private static void growing(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    Backlogs found = new Backlogs(output);
    for (QueueSnapshot queue : cluster.queues(output, QueueSnapshot.READY)) {
      long[] ready = queue.item().series(QueueSnapshot.READY);
      long[] steps =
          IntStream.range(1, ready.length).mapToLong(at -> ready[at] - ready[at - 1]).toArray();
      long growth = ready[ready.length - 1] - ready[0];
      double arriving = queue.item().published();
      if (queue.keepsMessages()
          || LongStream.of(steps).anyMatch(step -> step < 0)
          || growth < Math.max(LEAST_GROWTH, LEAST_GROWTH_SHARE * arriving * cluster.seconds())) {
        continue;
      }
      boolean steady = LongStream.of(steps).filter(step -> step >= growth / 10).count() > 1;
      found
          .like(queue)
          .add(
              steady ? WARNING : INFO,
              queue.name(),
              (double) growth,
              "grew from %s to %s ready messages%s: %s are published and %s delivered"
                  .formatted(
                      Words.count(ready[0]),
                      Words.count(ready[0] + growth),
                      steady ? "" : " in one step, which may be a burst",
                      Words.rate(arriving),
                      Words.rate(queue.delivered())),
              queue.listConsumers());
    }
    found.report();
  }

  private static void unbounded(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, QueueSnapshot.POLICY)) {
      boolean stream = queue.is("stream");
      if (!queue.temporary()
          && !queue.lengthLimited()
          && !queue.hasAny(stream ? "max-age" : "message-ttl")) {
        long held = queue.messages();
        found.add(
            INFO,
            queue.name(),
            // A stream's limit discards messages, so the command is given for a queue if there is
            // one.
            stream ? -1 : (double) held,
            "has no %s or length limit, and holds %s"
                .formatted(stream ? "max-age" : "TTL", Words.count(held, "message")),
            stream
                ? null
                : queue.setPolicy(
                    it ->
                        it.put("max-length", Math.max(1_000_000, 2 * held))
                            .put("overflow", "reject-publish")));
      }
    }
    found.report(
        "If its consumers stop, one queue can fill the node and block the publishers of all.",
        "Set max-length with overflow=reject-publish, which publishers notice only with confirms;"
            + " or message-ttl, if old messages are worthless. On a stream, set max-age.");
  }

  private static void lazy(Snapshot cluster, RuleOutput output) {
    Version version = cluster.version();
    GroupedFindings obsolete = output.about("queue");
    GroupedFindings wanted = output.about("queue");
    GroupedFindings unwanted = output.about("queue");
    boolean rates = cluster.hasRates();
    for (QueueSnapshot queue : cluster.queues(output, QueueSnapshot.POLICY)) {
      if (!queue.is("classic")) {
        continue;
      }
      long least = queue.item().lowest(QueueSnapshot.READY);
      double arriving = queue.item().published();
      if (!queue.setting("queue-mode").asText().equals("lazy")) {
        if (!version.atLeast(3, 12) && least >= LAZY_BACKLOG && !queue.lengthLimited()) {
          wanted.add(
              WARNING,
              queue.name(),
              (double) least,
              "is not lazy, and held at least " + Words.count(least, "message"),
              queue.setPolicy(it -> it.put("queue-mode", "lazy")));
        }
      } else if (version.atLeast(3, 12)) {
        obsolete.add(
            INFO, queue.name(), 0, "asks for lazy mode, which RabbitMQ " + version + " ignores");
      } else if (queue.lengthLimited()) {
        unwanted.add(INFO, queue.name(), arriving, "is lazy, though a length limit bounds it");
      } else if (!rates) {
        output.notChecked("Without message rates, it is not known whether lazy queues are busy.");
      } else if (arriving >= FAST
          && queue.item().has(QueueSnapshot.READY)
          && queue.item().highest(QueueSnapshot.READY) < SHORT) {
        unwanted.add(
            INFO,
            queue.name(),
            arriving,
            "is lazy, takes %s, and never had more than %s ready"
                .formatted(
                    Words.rate(arriving), Words.count(queue.item().highest(QueueSnapshot.READY))));
      }
    }
    String remove = "Remove queue-mode from the policy, or x-queue-mode from the declaration.";
    obsolete.report(
        "From 3.12 on every classic queue keeps its backlog on disk, and 4.3 refuses the argument.",
        remove);
    unwanted.report(
        "A lazy queue sends every message through the disk, which pays only for a large backlog.",
        remove);
    wanted.report(
        "Before 3.12 a backlog stays in memory, and the queue stalls when it has to be paged out.",
        "Set queue-mode=lazy at a quiet time, or upgrade to 3.12 or later.");
  }
}
