package io.mqlab.rabbitmq.doctor.inspect;

import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Connections, channels and consumers, joined to each other. */
public final class ClientConnections {
  /** A consumer, on its channel. */
  public record Consumer(WatchedItem item, WatchedItem channel) {
    public boolean acknowledges() {
      return item.is("ack_required");
    }

    public long prefetch() {
      return item.number("prefetch_count");
    }

    public long channelLimit() {
      return channel.number("global_prefetch_count");
    }
  }

  /** A connection over the network, with its channels. */
  public record Client(WatchedItem connection, List<WatchedItem> channels) {
    public String name() {
      String own = connection.text("client_properties.connection_name");
      return own.isEmpty() ? connection.text("name") : own + " (" + connection.text("name") + ")";
    }

    public double published() {
      return channels.stream().mapToDouble(WatchedItem::published).sum();
    }

    public long sum(String field) {
      return channels.stream().mapToLong(it -> it.number(field)).sum();
    }
  }

  private ClientConnections() {}

  /** Shovels and other plug-ins have direct connections, which are not the applications'. */
  public static List<Client> all(Snapshot cluster) {
    Map<String, List<WatchedItem>> channels =
        cluster.clients(Kind.CHANNELS).stream()
            .collect(Collectors.groupingBy(it -> it.text("connection_details.name")));
    return cluster.clients(Kind.CONNECTIONS).stream()
        .filter(it -> !it.text("protocol").startsWith("Direct"))
        .map(it -> new Client(it, channels.getOrDefault(it.text("name"), List.of())))
        .toList();
  }

  /** By the name of the queue. Those of other protocols have no channel, and other flow control. */
  public static Map<String, List<Consumer>> consumers(Snapshot cluster, RuleOutput output) {
    Map<String, WatchedItem> channels =
        cluster.clients(Kind.CHANNELS).stream()
            .collect(Collectors.toMap(it -> it.text("name"), it -> it));
    Map<String, List<Consumer>> consumers = new TreeMap<>();
    int unknown = 0;
    for (WatchedItem consumer : cluster.clients(Kind.CONSUMERS)) {
      WatchedItem channel = channels.get(consumer.text("channel_details.name"));
      if (channel == null
          || !channel.has("prefetch_count")
          || !consumer.has("ack_required")
          || !consumer.has("prefetch_count")) {
        unknown++;
      } else if (!consumer.text("queue.name").startsWith("amq.rabbitmq.reply-to")) {
        consumers
            .computeIfAbsent(
                QueueSnapshot.name(consumer.text("queue.vhost"), consumer.text("queue.name")),
                unused -> new ArrayList<>())
            .add(new Consumer(consumer, channel));
      }
    }
    if (unknown > 0) {
      output.notChecked(
          "No channel is known for %s: new, or not of AMQP 0-9-1."
              .formatted(Words.count(unknown, "consumer")));
    }
    return consumers;
  }
}
