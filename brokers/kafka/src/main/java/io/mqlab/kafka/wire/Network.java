package io.mqlab.kafka.wire;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.network.ChannelBuilder;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.LogContext;
import org.jspecify.annotations.Nullable;

/** One producer's links, which of them leads to each partition, and the wait for their sockets. */
final class Network implements AutoCloseable {
  private static final long MILLISECOND = Duration.ofMillis(1).toNanos();
  private static final long SHORT_PAUSE_NANOS = 50_000;
  private static final long LONGEST_DOZE_NANOS = 300_000;

  private final WireSettings settings;
  private final ProduceFormat format;
  private final List<String> topics;
  private final Directory directory;
  private final ChannelBuilder security;
  private final Selector selector;
  private final Throttles throttles = new Throttles();
  private final List<Link> links = new ArrayList<>();
  private final @Nullable Link[][] leaders;
  private final long origin = Clock.SYSTEM.nanos();
  private Cluster followed = Cluster.empty();

  Network(
      ProducerConfig config,
      WireSettings settings,
      ProduceFormat format,
      List<String> topics,
      Directory directory) {
    this.settings = settings;
    this.format = format;
    this.topics = topics;
    this.directory = directory;
    this.leaders = new Link[topics.size()][0];
    this.security = ClientUtils.createChannelBuilder(config, Time.SYSTEM, new LogContext());
    try {
      this.selector = Selector.open();
    } catch (IOException e) {
      security.close();
      throw new UncheckedIOException(e);
    }
  }

  Throttles throttles() {
    return throttles;
  }

  /** The time for links and lanes. It is never negative. */
  long nanos() {
    return Clock.SYSTEM.nanos() - origin;
  }

  /** Connects to the leaders, so that the first message need not. One may be down. */
  void connect(Deadline deadline) {
    followLeaders(nanos());
    for (Link link : links) {
      while (!link.hasRoom(nanos()) && link.lastError().isEmpty() && !deadline.passed()) {
        await(10 * MILLISECOND);
        flush(nanos());
      }
      if (link.lastError().orElse(null) instanceof AuthenticationException refused) {
        throw refused;
      }
    }
  }

  /** The link to the lane's leader, if it has one. If not, the directory is asked again. */
  @Nullable Link leaderOf(Lane lane) {
    @Nullable Link[] ofTopic = leaders[lane.topic()];
    Link link = lane.partition() < ofTopic.length ? ofTopic[lane.partition()] : null;
    if (link == null) {
      directory.doubt();
    }
    return link;
  }

  /** How many partitions the topic had at the last news. */
  int partitionsOf(int topic) {
    return leaders[topic].length;
  }

  /** Takes up the directory's news, and says whether there was any. */
  @SuppressWarnings("ReferenceEquality") // Comparing two views in depth would cost too much.
  boolean followLeaders(long now) {
    directory.poll(now);
    Cluster cluster = directory.cluster();
    if (cluster == followed) {
      return false;
    }
    followed = cluster;
    for (int topic = 0; topic < topics.size(); topic++) {
      List<PartitionInfo> partitions = cluster.partitionsForTopic(topics.get(topic));
      leaders[topic] = new Link[partitions.size()];
      for (PartitionInfo partition : partitions) {
        Node leader = partition.leader();
        if (leader != null && !leader.isEmpty() && partition.partition() < partitions.size()) {
          leaders[topic][partition.partition()] = linkTo(leader, now);
        }
      }
    }
    return true;
  }

  void endRequests(long now) {
    for (Link link : links) {
      link.endRequest(now);
    }
  }

  void flush(long now) {
    for (Link link : links) {
      link.flush(now);
    }
  }

  /**
   * Lets answers pile up while every broker has plenty queued, since waking for each costs more
   * than all else. They are then timed a little late. Where the delay is the network's, it does not
   * wait.
   */
  void doze() {
    long slack = Long.MAX_VALUE;
    for (Link link : links) {
      slack = Math.min(slack, link.slackNanos());
    }
    if (slack != Long.MAX_VALUE && slack / 2 > SHORT_PAUSE_NANOS) {
      // A pause overshoots by about that much.
      Clock.SYSTEM.pause(Math.min(slack / 2, LONGEST_DOZE_NANOS) - SHORT_PAUSE_NANOS);
    }
  }

  /** Waits at most so long for a socket, and serves those that are ready. */
  void await(long waitNanos) {
    boolean answersDue = false;
    long wait = waitNanos;
    for (Link link : links) {
      if (link.hasReadAhead()) {
        link.serve(nanos());
        wait = 0;
      }
      answersDue |= link.awaitsAnswers();
    }
    try {
      if (wait >= MILLISECOND) {
        selector.select(this::serve, wait / MILLISECOND);
      } else if (selector.selectNow(this::serve) == 0 && wait > 0) {
        // A selector waits in whole milliseconds, and rounding up would count as latency.
        Clock.SYSTEM.pause(answersDue ? Math.min(wait, SHORT_PAUSE_NANOS) : wait);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    links.forEach(Link::close);
    Utils.closeQuietly(selector, "selector");
    security.close();
  }

  private void serve(SelectionKey key) {
    ((Link) key.attachment()).serve(nanos());
  }

  private Link linkTo(Node node, long now) {
    for (Link link : links) {
      Node known = link.node();
      if (known.id() == node.id()) {
        if (known.host().equals(node.host()) && known.port() == node.port()) {
          return link;
        }
        link.drop(Errors.NETWORK_EXCEPTION, new IOException("its address has changed"), now);
        links.remove(link);
        break;
      }
    }
    Link link = new Link(node, settings, format, this::dial, directory::doubt, throttles);
    links.add(link);
    return link;
  }

  private Connection dial(Node node, int attempt, Link link) throws IOException {
    return Connection.open(node, attempt, settings.sockets(), security, selector, link);
  }
}
