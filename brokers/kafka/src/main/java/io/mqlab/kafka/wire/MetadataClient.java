package io.mqlab.kafka.wire;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.NetworkClientUtils;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.internals.ClusterResourceListeners;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.InitProducerIdRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.LogContext;

/**
 * Asks the cluster who leads what, and for a producer id. Here Kafka's own client is fast enough.
 */
final class MetadataClient implements AutoCloseable {
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(50);
  private static final long UPDATING_POLL_NANOS = Duration.ofMillis(2).toNanos();
  private static final long IDLE_POLL_NANOS = Duration.ofSeconds(1).toNanos();

  private final Metrics metrics = new Metrics();
  private final ApiVersions versions = new ApiVersions();
  private final Metadata metadata;
  private final NetworkClient client;
  private boolean updating;
  private long nextPoll;

  MetadataClient(AbstractConfig config, List<String> topics) {
    LogContext log = new LogContext();
    metadata =
        new Metadata(
            config.getLong("retry.backoff.ms"),
            config.getLong("retry.backoff.max.ms"),
            config.getLong("metadata.max.age.ms"),
            log,
            new ClusterResourceListeners()) {
          @Override
          protected MetadataRequest.Builder newMetadataRequestBuilder() {
            return new MetadataRequest.Builder(topics, /* allowAutoTopicCreation= */ false);
          }
        };
    List<String> servers = config.getList("bootstrap.servers");
    ClientUtils.maybeBootstrapMetadataSynchronously(config, servers, metadata);
    client =
        ClientUtils.createNetworkClient(
            config, servers, metrics, "wire", log, versions, Time.SYSTEM, 1, metadata, null, null);
  }

  /** The latest view, which is a new object whenever there is news. */
  Cluster cluster() {
    return metadata.fetch();
  }

  /**
   * Waits for the first view that has all these topics, and refuses brokers that lack this version
   * of a request.
   */
  void awaitTopics(List<String> topics, ApiKeys request, short version, Deadline deadline) {
    while (!cluster().topics().containsAll(topics)) {
      giveUpAt(deadline, "learn who leads the partitions");
      metadata.requestUpdate(true);
      client.poll(BETWEEN_TRIES.toMillis(), Time.SYSTEM.milliseconds());
      metadata.maybeThrowAnyException();
    }
    for (Node node : cluster().nodes()) {
      if (versions.get(node.idString()) != null) {
        versions.get(node.idString()).latestUsableVersion(request, version, version);
      }
    }
  }

  /** The leader's epoch, or -1 if it is not known. */
  int epochOf(TopicPartition partition) {
    return metadata.lastSeenLeaderEpoch(partition).orElse(-1);
  }

  /** A new producer id, whose epoch is 0. */
  long awaitProducerId(Deadline deadline) {
    InitProducerIdRequest.Builder request =
        new InitProducerIdRequest.Builder(
            new InitProducerIdRequestData()
                .setTransactionalId(null)
                .setTransactionTimeoutMs(Integer.MAX_VALUE));
    while (true) {
      giveUpAt(deadline, "get a producer id");
      Node node = client.leastLoadedNode(Time.SYSTEM.milliseconds()).node();
      try {
        if (node != null
            && NetworkClientUtils.awaitReady(client, node, Time.SYSTEM, BETWEEN_TRIES.toMillis())) {
          long now = Time.SYSTEM.milliseconds();
          ClientResponse response =
              NetworkClientUtils.sendAndReceive(
                  client,
                  client.newClientRequest(node.idString(), request, now, true),
                  Time.SYSTEM);
          InitProducerIdResponseData answer =
              (InitProducerIdResponseData) response.responseBody().data();
          Errors.forCode(answer.errorCode()).maybeThrow();
          return answer.producerId();
        }
      } catch (IOException | RetriableException notYet) {
        // A new cluster's brokers have first to get their ids from the controller.
      }
      deadline.atMost(BETWEEN_TRIES).sleep();
    }
  }

  /** Notes that a leader may have changed. */
  void requestUpdate() {
    if (!updating) {
      updating = true;
      nextPoll = 0;
      metadata.requestUpdate(false);
      // The client asks whom it is connected to, and that may be the node that is cut off.
      List<Node> nodes = cluster().nodes();
      client.ready(
          nodes.get(ThreadLocalRandom.current().nextInt(nodes.size())), Time.SYSTEM.milliseconds());
    }
  }

  /** Gets on with asking, without waiting. */
  void poll(long now) {
    if (now >= nextPoll) {
      client.poll(0, Time.SYSTEM.milliseconds());
      updating = metadata.updateRequested() || client.hasInFlightRequests();
      nextPoll = now + (updating ? UPDATING_POLL_NANOS : IDLE_POLL_NANOS);
    }
  }

  @Override
  public void close() {
    client.close();
    metrics.close();
  }

  private static void giveUpAt(Deadline deadline, String task) {
    if (deadline.passed()) {
      throw new CannotRunException("the wire client could not " + task + " in time.");
    }
  }
}
