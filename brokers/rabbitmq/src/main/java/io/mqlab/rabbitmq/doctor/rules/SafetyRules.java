package io.mqlab.rabbitmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.doctor.inspect.ClientConnections;
import io.mqlab.rabbitmq.doctor.inspect.ClientConnections.Client;
import io.mqlab.rabbitmq.doctor.inspect.QueueSnapshot;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import io.mqlab.rabbitmq.doctor.inspect.WatchedItem;
import java.util.List;
import java.util.Map;

/** Choices that can lose messages. A temporary queue is meant to lose them, and is left out. */
final class SafetyRules {
  private static final String QUORUM =
      "Declare a durable queue with x-queue-type=quorum in its place.";

  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("auto-ack", SafetyRules::autoAck),
          new Rule<>("no-confirms", SafetyRules::noConfirms),
          new Rule<>("transient-queue", SafetyRules::transientQueues),
          new Rule<>("transient-messages", SafetyRules::transientMessages),
          new Rule<>("mirrored-queue", SafetyRules::mirrored));

  private SafetyRules() {}

  private static void autoAck(Snapshot cluster, RuleOutput output) {
    Map<String, List<ClientConnections.Consumer>> consumers =
        ClientConnections.consumers(cluster, output);
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output)) {
      long automatic =
          consumers.getOrDefault(queue.name(), List.of()).stream()
              .filter(it -> !it.acknowledges())
              .count();
      double polled = queue.item().rate("message_stats.get_no_ack");
      if (!queue.temporary() && (automatic > 0 || polled > 0)) {
        found.add(
            WARNING,
            queue.name(),
            queue.delivered(),
            automatic > 0
                ? "has " + Words.count(automatic, "consumer") + " with auto-ack"
                : "is polled with auto-ack at " + Words.rate(polled));
      }
    }
    found.report(
        "The broker forgets a message as it sends it, so what a consumer holds dies with it."
            + RuleOutput.demonstration("rabbitmq-auto-ack"),
        "Consume with no-ack=false, and acknowledge each message after handling it.");
  }

  private static void noConfirms(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    GroupedFindings found = output.about("connection");
    for (Client client : ClientConnections.all(cluster)) {
      double unconfirmed =
          client.channels().stream()
              .filter(it -> it.has("confirm") && !it.is("confirm") && !it.is("transactional"))
              .mapToDouble(WatchedItem::published)
              .sum();
      if (unconfirmed > 0) {
        found.add(
            WARNING,
            client.name(),
            unconfirmed,
            "publishes " + Words.rate(unconfirmed) + " without confirms");
      }
    }
    found.report(
        "The publisher never learns of a message that a broken connection, a crash or a full queue"
            + " dropped.",
        "Call confirm.select on the channel, and send again whatever is not confirmed.");
    if (cluster.overview().rise("churn_rates.channel_closed") > 0) {
      output.notChecked("Channels that closed during the watch were not seen.");
    }
  }

  private static void transientQueues(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, "durable")) {
      if (!queue.item().is("durable") && !queue.temporary()) {
        found.add(WARNING, queue.name(), (double) queue.messages(), "is not durable");
      }
    }
    found.report(
        "A restart of its node deletes it with all its messages, and 4.3 refuses to declare it."
            + RuleOutput.demonstration("rabbitmq-transient-messages"),
        QUORUM);
  }

  private static void transientMessages(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, "messages")) {
      WatchedItem item = queue.item();
      if (!queue.is("classic") || queue.temporary() || !item.is("durable")) {
        continue;
      }
      // The two counts are reported apart, so only a gap that no timing explains is taken.
      long unsaved = item.lowest("messages") - item.highest("messages_persistent");
      if (!item.has("messages_persistent") || item.highest("messages") == 0) {
        output.notChecked(
            "The delivery mode shows only in messages that wait, and some classic queues had"
                + " none.");
      } else if (unsaved > 0
          && cluster.hasRates()
          && item.highest("messages_persistent") == 0
          && item.throughout()) {
        found.add(
            WARNING,
            queue.name(),
            (double) unsaved,
            "is durable, but its messages are not persistent");
      } else if (unsaved > 0) {
        found.add(
            INFO,
            queue.name(),
            (double) unsaved,
            "is durable, but counts only %s of its %s as persistent"
                .formatted(
                    Words.count(item.number("messages_persistent")),
                    Words.count(queue.messages(), "message")));
      }
    }
    found.report(
        "A restart of the node drops the transient ones, confirmed or not."
            + RuleOutput.demonstration("rabbitmq-transient-messages"),
        "Publish with delivery_mode=2.");
  }

  private static void mirrored(Snapshot cluster, RuleOutput output) {
    boolean removed = cluster.version().atLeast(4, 0);
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, QueueSnapshot.POLICY)) {
      JsonNode mode = queue.item().get(QueueSnapshot.POLICY).path("ha-mode");
      if (queue.is("classic") && !queue.item().is("exclusive") && mode.isTextual()) {
        found.add(
            WARNING,
            queue.name(),
            (double) queue.messages(),
            "has the policy ha-mode=" + mode.asText());
      }
    }
    found.report(
        removed
            ? "RabbitMQ 4 has no mirroring, so the queue has one copy, whatever the policy says."
            : "In a network partition both sides can confirm messages, and one side's are then"
                + " discarded. RabbitMQ 4 has no mirroring."
                + RuleOutput.demonstration("rabbitmq-mirrored-split-brain"),
        QUORUM);
  }
}
