package io.mqlab.rabbitmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.ability.doctor.ShellWords;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing.Kind;
import io.mqlab.rabbitmq.doctor.inspect.ClientConnections;
import io.mqlab.rabbitmq.doctor.inspect.ClientConnections.Client;
import io.mqlab.rabbitmq.doctor.inspect.QueueSnapshot;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import io.mqlab.rabbitmq.doctor.inspect.WatchedItem;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** How applications use connections and channels, and what they send over them. */
final class ConnectionRules {
  private static final long NOTED_CONNECTIONS_EACH = 1000;
  private static final long WARNED_CONNECTIONS_EACH = 10_000;
  private static final long CONNECTION_BYTES = 100 << 10;
  private static final double NOTED_CHURN = 5;
  private static final double WARNED_CHURN = 100;
  private static final double TINY_BYTES = 200;
  private static final double TINY_RATE = 5000;
  private static final double LARGE_BYTES = 1 << 20;
  private static final double WARNED_BYTES = 16 << 20;

  static final List<Rule<Snapshot>> SIZES =
      List.of(
          new Rule<>("tiny-messages", ConnectionRules::tiny),
          new Rule<>("large-messages", ConnectionRules::large));
  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("many-connections", ConnectionRules::tooMany),
          new Rule<>("connection-churn", (cluster, output) -> churn(cluster, output, "connection")),
          new Rule<>("channel-churn", (cluster, output) -> churn(cluster, output, "channel")),
          new Rule<>("shared-connection", ConnectionRules::shared));

  private ConnectionRules() {}

  private static void tooMany(Snapshot cluster, RuleOutput output) {
    long open = cluster.total("connections");
    int nodes = Math.max(1, cluster.runningNodes().size());
    if (open / nodes >= NOTED_CONNECTIONS_EACH) {
      String secured =
          Observed.attempt(() -> cluster.clients(Kind.CONNECTIONS))
              .map(all -> all.stream().filter(it -> it.is("ssl")).count())
              .map(count -> ", " + Words.count(count) + " of them with TLS")
              .orElse("");
      output.add(
          open / nodes >= WARNED_CONNECTIONS_EACH ? WARNING : INFO,
          "cluster",
          "There are %s to %s%s."
              .formatted(Words.count(open, "connection"), Words.count(nodes, "node"), secured),
          "Each takes about 100 KB, and more with TLS: %s or more in all."
              .formatted(Words.bytes(open * CONNECTION_BYTES)),
          "Keep one connection for publishing and one for consuming in each process, with a channel"
              + " for each thread.",
          ShellWords.command("rabbitmqctl", "list_connections", "peer_host", "user", "channels"));
    }
  }

  private static void churn(Snapshot cluster, RuleOutput output, String noun) {
    cluster.needMonitoring();
    cluster.needChange();
    WatchedItem overview = cluster.overview();
    String counter = "churn_rates." + noun;
    if (!overview.has(counter + "_created")) {
      throw new Observed.Unseen("The management API gave no count of " + noun + "s opened.");
    }
    // Opening alone is an application that starts; closing alone, a load balancer's probes.
    double opened = overview.rate(counter + "_created");
    double closed = overview.rate(counter + "_closed");
    double churn = Math.min(opened, closed);
    if (churn >= NOTED_CHURN) {
      output.add(
          churn >= WARNED_CHURN ? WARNING : INFO,
          "cluster",
          "Clients open %ss at %s, and close them at %s."
              .formatted(noun, Words.rate(opened), Words.rate(closed)),
          "Each costs round trips and new processes on the broker, far more than a message does.",
          "Open " + noun + "s once and keep them, in place of one for each message or request.");
    }
  }

  private static void shared(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    Map<String, Long> consumers =
        ClientConnections.consumers(cluster, output).values().stream()
            .flatMap(List::stream)
            .filter(ClientConnections.Consumer::acknowledges)
            .collect(
                Collectors.groupingBy(
                    it -> it.channel().text("connection_details.name"), Collectors.counting()));
    GroupedFindings found = output.about("connection");
    for (Client client : ClientConnections.all(cluster)) {
      long reading = consumers.getOrDefault(client.connection().text("name"), 0L);
      if (reading > 0 && client.published() > 0) {
        boolean held = client.connection().always("state", "flow|blocked");
        found.add(
            held ? WARNING : INFO,
            client.name(),
            client.published(),
            "publishes %s and has %s"
                    .formatted(Words.rate(client.published()), Words.count(reading, "consumer"))
                + (held ? ", and the broker is holding it back" : ""));
      }
    }
    found.report(
        "To slow a publisher the broker stops reading its connection, and so also the"
            + " acknowledgements that would relieve it.",
        "Publish and consume on separate connections.");
  }

  private static void tiny(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    List<Client> small =
        ClientConnections.all(cluster).stream()
            .filter(
                it ->
                    sizes(it).anyMatch(size -> size > 0)
                        && sizes(it).allMatch(size -> size <= TINY_BYTES))
            .toList();
    if (small.stream().mapToDouble(Client::published).sum() >= TINY_RATE) {
      GroupedFindings found = output.about("connection");
      small.forEach(
          it ->
              found.add(
                  INFO, it.name(), it.published(), publishes(it, sizes(it).max().orElseThrow())));
      found.report(
          "The broker's work is by the message, almost whatever its size.",
          "Put several events into one message, if they can be handled and retried together.");
    }
  }

  private static void large(Snapshot cluster, RuleOutput output) {
    GroupedFindings queues = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, "messages")) {
      long held = queue.messages();
      // The count and the bytes are reported apart, so they match only in a queue that is at rest.
      double size =
          (double) queue.item().lowest("message_bytes")
              / (double) Math.max(1, queue.item().highest("messages"));
      if (!queue.is("stream") && queue.item().lowest("messages") > 0 && size >= LARGE_BYTES) {
        queues.add(
            size >= WARNED_BYTES ? WARNING : INFO,
            queue.name(),
            size,
            "holds " + Words.count(held, "message") + " of " + Words.bytes(size) + " on average");
      }
    }
    String why =
        "A message is held whole in memory, and holds up the others on its connection and in its"
            + " queue.";
    String remedy =
        "Store the body elsewhere and send a reference, or split it. max_message_size in"
            + " rabbitmq.conf sets a limit.";
    queues.report(why, remedy);
    cluster.needRates();
    List<Client> clients = ClientConnections.all(cluster);
    if (cluster.overview().rise("churn_rates.channel_closed") > 0) {
      output.notChecked(
          "Channels closed during the watch and took their counts along, so only waiting messages"
              + " were sized.");
      return;
    }
    GroupedFindings senders = output.about("connection");
    for (Client client : clients) {
      double size = sizes(client).min().orElse(0);
      if (size >= LARGE_BYTES) {
        senders.add(
            size >= WARNED_BYTES ? WARNING : INFO, client.name(), size, publishes(client, size));
      }
    }
    senders.report(why, remedy);
  }

  /** Bytes and messages are counted at different moments, so there are two estimates to agree. */
  private static DoubleStream sizes(Client client) {
    WatchedItem connection = client.connection();
    long ever = client.sum("message_stats.publish");
    return ever == 0 || client.published() == 0 || connection.rate("recv_oct") == 0
        ? DoubleStream.empty()
        : DoubleStream.of(
            (double) connection.number("recv_oct") / (double) ever,
            connection.rate("recv_oct") / client.published());
  }

  private static String publishes(Client client, double size) {
    return "publishes %s of about %s each"
        .formatted(Words.rate(client.published()), Words.bytes(size));
  }
}
