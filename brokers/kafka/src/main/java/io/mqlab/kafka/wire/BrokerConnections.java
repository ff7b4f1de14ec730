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

/**
 * One producer's pipelines, which of them leads to each partition, and the wait for their sockets.
 */
final class BrokerConnections implements AutoCloseable {
  private static final long MILLISECOND = Duration.ofMillis(1).toNanos();
  private static final long SHORT_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 300_000;

  private final WireSettings settings;
  private final ProduceFormat format;
  private final List<String> topics;
  private final MetadataClient metadata;
  private final ChannelBuilder security;
  private final Selector selector;
  private final Throttles throttles = new Throttles();
  private final List<BrokerPipeline> pipelines = new ArrayList<>();
  private final @Nullable BrokerPipeline[][] leaders;
  private final long origin = Clock.SYSTEM.nanos();
  private Cluster followed = Cluster.empty();

  BrokerConnections(
      ProducerConfig config,
      WireSettings settings,
      ProduceFormat format,
      List<String> topics,
      MetadataClient client) {
    this.settings = settings;
    this.format = format;
    this.topics = topics;
    this.metadata = client;
    this.leaders = new BrokerPipeline[topics.size()][0];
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

  /** The time for pipelines and queues. It is never negative. */
  long nanos() {
    return Clock.SYSTEM.nanos() - origin;
  }

  /** Connects to the leaders, so that the first message need not. One may be down. */
  void connect(Deadline deadline) {
    followLeaders(nanos());
    for (BrokerPipeline pipeline : pipelines) {
      while (!pipeline.hasRoom(nanos()) && pipeline.lastError().isEmpty() && !deadline.passed()) {
        await(10 * MILLISECOND);
        flush(nanos());
      }
      if (pipeline.lastError().orElse(null) instanceof AuthenticationException refused) {
        throw refused;
      }
    }
  }

  /** The pipeline to the queue's leader, if it has one. If not, the metadata is asked again. */
  @Nullable BrokerPipeline leaderOf(PartitionQueue queue) {
    @Nullable BrokerPipeline[] ofTopic = leaders[queue.topic()];
    BrokerPipeline pipeline =
        queue.partition() < ofTopic.length ? ofTopic[queue.partition()] : null;
    if (pipeline == null) {
      metadata.requestUpdate();
    }
    return pipeline;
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
      leaders[topic] = new BrokerPipeline[partitions.size()];
      for (PartitionInfo partition : partitions) {
        Node leader = partition.leader();
        if (leader != null && !leader.isEmpty() && partition.partition() < partitions.size()) {
          leaders[topic][partition.partition()] = pipelineTo(leader, now);
        }
      }
    }
    return true;
  }

  void endRequests(long now) {
    for (BrokerPipeline pipeline : pipelines) {
      pipeline.endRequest(now);
    }
  }

  void flush(long now) {
    for (BrokerPipeline pipeline : pipelines) {
      pipeline.flush(now);
    }
  }

  /**
   * Lets answers pile up while every broker has plenty queued, since waking for each costs more
   * than all else. They are then timed a little late. Where the delay is the network's, it does not
   * wait.
   */
  void coalesceAnswers() {
    long slack = Long.MAX_VALUE;
    for (BrokerPipeline pipeline : pipelines) {
      slack = Math.min(slack, pipeline.slackNanos());
    }
    if (slack != Long.MAX_VALUE && slack / 2 > SHORT_PAUSE_NANOS) {
      // A pause overshoots by about that much.
      Clock.SYSTEM.pause(Math.min(slack / 2, LONGEST_PAUSE_NANOS) - SHORT_PAUSE_NANOS);
    }
  }

  /** Waits at most so long for a socket, and serves those that are ready. */
  void await(long waitNanos) {
    boolean answersDue = false;
    long wait = waitNanos;
    for (BrokerPipeline pipeline : pipelines) {
      if (pipeline.hasReadAhead()) {
        pipeline.serve(nanos());
        wait = 0;
      }
      answersDue |= pipeline.awaitsAnswers();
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
    pipelines.forEach(BrokerPipeline::close);
    Utils.closeQuietly(selector, "selector");
    security.close();
  }

  private void serve(SelectionKey key) {
    ((BrokerPipeline) key.attachment()).serve(nanos());
  }

  private BrokerPipeline pipelineTo(Node node, long now) {
    for (BrokerPipeline pipeline : pipelines) {
      Node known = pipeline.node();
      if (known.id() == node.id()) {
        if (known.host().equals(node.host()) && known.port() == node.port()) {
          return pipeline;
        }
        pipeline.drop(Errors.NETWORK_EXCEPTION, new IOException("its address has changed"), now);
        pipelines.remove(pipeline);
        break;
      }
    }
    BrokerPipeline pipeline = new BrokerPipeline(node, settings, format, this);
    pipelines.add(pipeline);
    return pipeline;
  }

  /** Notes that a leader may have changed. */
  void requestMetadata() {
    metadata.requestUpdate();
  }

  /** Opens a connection, whose socket's events are to reach the pipeline. */
  BrokerSocket dial(Node node, int attempt, BrokerPipeline pipeline) throws IOException {
    return BrokerSocket.open(node, attempt, settings.sockets(), security, selector, pipeline);
  }
}
