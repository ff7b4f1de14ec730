package io.mqlab.rabbitmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing.Kind;
import io.mqlab.rabbitmq.doctor.inspect.ClientConnections;
import io.mqlab.rabbitmq.doctor.inspect.ClientConnections.Consumer;
import io.mqlab.rabbitmq.doctor.inspect.QueueSnapshot;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import io.mqlab.rabbitmq.doctor.inspect.WatchedItem;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What consumers are given before they acknowledge. The time for which they hold a message is the
 * number held divided by the rate of acknowledgements.
 */
final class PrefetchRules {
  private static final long PILE = 1000;
  private static final double NOTED_HOLD_SECONDS = 30;
  private static final double WARNED_HOLD_SECONDS = 300;
  private static final long LOW = 10;
  private static final long FEWEST_WAITING = 100;
  private static final double NOTED_TURN_SECONDS = 0.02;
  private static final double WARNED_TURN_SECONDS = 0.002;
  private static final String START_FROM =
      " Start from the round trip divided by the processing time, or 1 for many slow consumers.";

  static final Rule<Snapshot> UNLIMITED =
      new Rule<>("unlimited-prefetch", PrefetchRules::unlimited);

  static final List<Rule<Snapshot>> ALL =
      List.of(
          UNLIMITED,
          new Rule<>("low-prefetch", PrefetchRules::tooLow),
          new Rule<>("high-prefetch", PrefetchRules::tooHigh),
          new Rule<>("unacked-pile", PrefetchRules::pile),
          new Rule<>("void-prefetch", PrefetchRules::voided),
          new Rule<>("global-prefetch", PrefetchRules::global));

  private PrefetchRules() {}

  private static void unlimited(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("queue");
    for (var queue : ClientConnections.consumers(cluster, output).entrySet()) {
      List<Consumer> free =
          queue.getValue().stream()
              .filter(it -> it.acknowledges() && it.prefetch() == 0 && it.channelLimit() == 0)
              .toList();
      if (!free.isEmpty()) {
        boolean sure = free.stream().allMatch(it -> showsChannelLimit(cluster, it.channel()));
        found.add(
            sure ? WARNING : INFO,
            queue.getKey(),
            free.size(),
            "has %s with no prefetch limit".formatted(Words.count(free.size(), "consumer"))
                + (sure
                    ? ""
                    : ", unless there is a global one, which this version does not" + " report"));
      }
    }
    found.report(
        "Such a consumer is sent the whole backlog at once. It can run out of memory while others"
            + " idle.",
        "Call basic.qos before basic.consume." + START_FROM);
  }

  private static void tooLow(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    Map<String, List<Consumer>> consumers = ClientConnections.consumers(cluster, output);
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, QueueSnapshot.READY)) {
      List<Consumer> active = active(consumers, queue);
      long waiting = queue.item().lowest(QueueSnapshot.READY);
      if (queue.is("stream")
          || active.isEmpty()
          || waiting < FEWEST_WAITING
          || queue.acknowledged() == 0
          || !active.stream()
              .allMatch(it -> it.acknowledges() && it.prefetch() > 0 && it.prefetch() <= LOW)) {
        continue;
      }
      long window = active.stream().mapToLong(Consumer::prefetch).sum();
      double turn = (double) window / queue.acknowledged();
      if (turn <= NOTED_TURN_SECONDS) {
        found.add(
            turn <= WARNED_TURN_SECONDS ? WARNING : INFO,
            queue.name(),
            (double) waiting,
            ("kept at least %s waiting for %s with a prefetch of %s in all; at %s, round trip and"
                    + " processing together take %s")
                .formatted(
                    Words.count(waiting, "message"),
                    Words.count(active.size(), "consumer"),
                    window,
                    Words.rate(queue.acknowledged()),
                    Words.latency(1000 * turn)));
      }
    }
    found.report(
        "As far as that time is the round trip, the consumers idle while they wait for the next"
            + " message.",
        "Raise the prefetch in basic.qos, to 100 for a first try." + START_FROM);
  }

  private static void tooHigh(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    Map<String, List<Consumer>> consumers = ClientConnections.consumers(cluster, output);
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, QueueSnapshot.UNACKED)) {
      List<Consumer> active = active(consumers, queue);
      long held = queue.item().lowest(QueueSnapshot.UNACKED);
      long prefetch = active.stream().mapToLong(Consumer::prefetch).max().orElse(0);
      if (queue.is("stream")
          || prefetch <= LOW
          || held <= LOW * active.size()
          || queue.acknowledged() == 0) {
        continue;
      }
      double hold = (double) held / queue.acknowledged();
      if (hold >= NOTED_HOLD_SECONDS) {
        found.add(
            hold >= WARNED_HOLD_SECONDS ? WARNING : INFO,
            queue.name(),
            hold,
            "has %s with a prefetch of up to %s, holding %s: %s s of work at %s"
                .formatted(
                    Words.count(active.size(), "consumer"),
                    Words.count(prefetch),
                    Words.count(held, "message"),
                    Words.count(Math.round(hold)),
                    Words.rate(queue.acknowledged())));
      }
    }
    found.report(
        "Messages wait in one consumer's buffer, where no other can take them, and consumer_timeout"
            + " is running.",
        "Lower the prefetch in basic.qos to the number that a consumer works on at once: 1 for many"
            + " slow consumers.");
  }

  private static void pile(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, QueueSnapshot.UNACKED)) {
      long held = queue.item().lowest(QueueSnapshot.UNACKED);
      if (piledUp(queue)) {
        found.add(
            WARNING,
            queue.name(),
            (double) held,
            "had at least %s unacknowledged throughout, with %s acknowledged"
                .formatted(Words.count(held, "message"), Words.rate(queue.acknowledged())),
            queue.listConsumers());
      }
    }
    found.report(
        "They take the broker's memory, and all are delivered again when the channel closes.",
        "Acknowledge or reject every message, on error paths too, and limit the prefetch with"
            + " basic.qos.");
  }

  static boolean piledUp(QueueSnapshot queue) {
    long held = queue.item().lowest(QueueSnapshot.UNACKED);
    return !queue.is("stream")
        && queue.item().throughout()
        && held >= PILE
        && held
            >= NOTED_HOLD_SECONDS
                * Math.max(queue.acknowledged(), queue.item().rate("message_stats.redeliver"));
  }

  private static void voided(Snapshot cluster, RuleOutput output) {
    GroupedFindings automatic = output.about("queue");
    for (var queue : ClientConnections.consumers(cluster, output).entrySet()) {
      long prefetch =
          queue.getValue().stream()
              .filter(it -> !it.acknowledges())
              // A limit on a channel with several consumers may be meant for another.
              .filter(it -> it.channel().number("consumer_count") == 1)
              .mapToLong(it -> Math.max(it.prefetch(), prefetchOf(it.channel())))
              .reduce(0, Math::max);
      if (prefetch > 0) {
        automatic.add(
            WARNING, queue.getKey(), 0, "is read with auto-ack and a prefetch of " + prefetch);
      }
    }
    automatic.report(
        "A prefetch counts unacknowledged messages. With auto-ack there are none, so nothing limits"
            + " the flow.",
        "Consume with no-ack=false, and acknowledge each message after handling it.");
    cluster.needRates();
    GroupedFindings polling = output.about("channel");
    for (WatchedItem channel : cluster.clients(Kind.CHANNELS)) {
      double polls =
          Stream.of("get", "get_no_ack", "get_empty")
              .mapToDouble(it -> channel.rate("message_stats." + it))
              .sum();
      long prefetch = prefetchOf(channel);
      if (polls > 0 && prefetch > 0 && channel.highest("consumer_count") == 0) {
        polling.add(
            WARNING,
            channel.text("name"),
            polls,
            "has a prefetch of " + prefetch + ", and polls with basic.get at " + Words.rate(polls));
      }
    }
    polling.report(
        "basic.get ignores the prefetch, and takes a round trip for each message.",
        "Subscribe with basic.consume.");
  }

  private static void global(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("channel");
    for (WatchedItem channel : cluster.clients(Kind.CHANNELS)) {
      long limit = channel.number("global_prefetch_count");
      if (!showsChannelLimit(cluster, channel)) {
        output.notChecked(
            "RabbitMQ " + cluster.version() + " did not report every channel's global prefetch.");
      } else if (limit > 0) {
        found.add(INFO, channel.text("name"), 0, "has a global prefetch of " + limit);
      }
    }
    found.report(
        "A limit for a whole channel is slower, does not work with quorum queues or streams, and is"
            + " refused from 4.3 on.",
        "Call basic.qos with global=false.");
  }

  private static long prefetchOf(WatchedItem channel) {
    return Math.max(channel.number("prefetch_count"), channel.number("global_prefetch_count"));
  }

  /** From 4.0 on it is not reported, and from 4.3 on there is none. */
  private static boolean showsChannelLimit(Snapshot cluster, WatchedItem channel) {
    return channel.has("global_prefetch_count") || cluster.version().atLeast(4, 3);
  }

  /** Leaves out the standbys of a single active consumer. */
  private static List<Consumer> active(Map<String, List<Consumer>> consumers, QueueSnapshot queue) {
    return consumers.getOrDefault(queue.name(), List.of()).stream()
        .filter(it -> it.item().get("active").asBoolean(true))
        .toList();
  }
}
