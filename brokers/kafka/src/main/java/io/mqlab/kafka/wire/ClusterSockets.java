package io.mqlab.kafka.wire;

import io.mqlab.api.Clock;
import io.mqlab.api.Wakeups;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.network.ChannelBuilder;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.LogContext;
import org.jspecify.annotations.Nullable;

/**
 * What the clients of one thread share: the wait for their sockets, and what is known of the
 * leaders.
 */
final class ClusterSockets implements AutoCloseable {
  private static final long MILLISECOND = Duration.ofMillis(1).toNanos();

  /** A pause overshoots by about this much. */
  static final long SHORT_PAUSE_NANOS = 50_000;

  final WireSettings.Sockets settings;
  final MetadataClient metadata;
  final Throttles throttles = new Throttles();

  /** A client is due whenever one of its sockets has been served. */
  final Wakeups wakeups;

  private final List<String> topics;
  private final ChannelBuilder security;
  private final Selector selector;
  private final ResponseBuffers buffers = new ResponseBuffers();
  private final Queue<BrokerConnection> readAhead = new ArrayDeque<>();
  private final @Nullable Node[][] leaders;
  private final long origin = Clock.SYSTEM.nanos();
  private Cluster followed = Cluster.empty();

  ClusterSockets(AbstractConfig config, List<String> topics, int clients) {
    this.settings = WireSettings.Sockets.of(config);
    this.topics = topics;
    this.wakeups = new Wakeups(clients);
    this.leaders = new Node[topics.size()][0];
    this.metadata = new MetadataClient(config, topics);
    this.security = ClientUtils.createChannelBuilder(config, Time.SYSTEM, new LogContext());
    try {
      this.selector = Selector.open();
    } catch (IOException e) {
      security.close();
      metadata.close();
      throw new UncheckedIOException(e);
    }
  }

  /** The clients' time. It is never negative. */
  long nanos() {
    return Clock.SYSTEM.nanos() - origin;
  }

  /** The partition's leader, if it has one. If not, the metadata is asked again. */
  @Nullable Node leaderOf(int topic, int partition) {
    Node leader = partition < leaders[topic].length ? leaders[topic][partition] : null;
    if (leader == null) {
      metadata.requestUpdate();
    }
    return leader;
  }

  /** How many partitions the topic had at the last news. */
  int partitionsOf(int topic) {
    return leaders[topic].length;
  }

  /** Takes up new metadata, and says whether there was any. */
  @SuppressWarnings("ReferenceEquality") // Comparing two views in depth would cost too much.
  boolean followLeaders(long now) {
    metadata.poll(now);
    Cluster cluster = metadata.cluster();
    if (cluster == followed) {
      return false;
    }
    followed = cluster;
    for (int topic = 0; topic < topics.size(); topic++) {
      List<PartitionInfo> partitions = cluster.partitionsForTopic(topics.get(topic));
      leaders[topic] = new Node[partitions.size()];
      for (PartitionInfo partition : partitions) {
        Node leader = partition.leader();
        if (leader != null && !leader.isEmpty() && partition.partition() < partitions.size()) {
          leaders[topic][partition.partition()] = leader;
        }
      }
    }
    return true;
  }

  /** Waits at most so long for a socket, and serves those that are ready. */
  void await(long waitNanos, boolean answersDue) {
    long wait = readAhead.isEmpty() ? waitNanos : 0;
    for (int left = readAhead.size(); left > 0; left--) {
      serve(readAhead.remove());
    }
    try {
      if (wait >= MILLISECOND) {
        selector.select(this::serveKey, wait / MILLISECOND);
      } else if (selector.selectNow(this::serveKey) == 0 && wait > 0) {
        // A selector waits in whole milliseconds, and rounding up would count as latency.
        Clock.SYSTEM.pause(answersDue ? Math.min(wait, SHORT_PAUSE_NANOS) : wait);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** TLS has read ahead, so the selector will not tell of what is waiting. */
  void serveAgain(BrokerConnection connection) {
    readAhead.add(connection);
  }

  BrokerSocket dial(BrokerConnection connection, int attempt) throws IOException {
    return BrokerSocket.open(
        connection.node, attempt, settings, security, selector, buffers, connection);
  }

  /** Whether two entries of the metadata are the same broker at the same place. */
  static boolean same(Node one, Node other) {
    return one.id() == other.id() && one.port() == other.port() && one.host().equals(other.host());
  }

  private void serveKey(SelectionKey key) {
    serve((BrokerConnection) key.attachment());
  }

  private void serve(BrokerConnection connection) {
    long now = nanos();
    connection.serve(now);
    wakeups.at(connection.client, now);
  }

  @Override
  public void close() {
    Utils.closeQuietly(selector, "selector");
    security.close();
    metadata.close();
  }
}
