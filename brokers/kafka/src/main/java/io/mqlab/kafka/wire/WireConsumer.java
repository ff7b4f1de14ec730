package io.mqlab.kafka.wire;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.ConsumerGroup;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.FetchResponse;
import org.jspecify.annotations.Nullable;

/** One consumer: it fetches its own partitions, with one request at a time to each leader. */
final class WireConsumer implements AutoCloseable {
  // Time-outs and back-offs are noticed this promptly.
  private static final long BUSY_WAIT_NANOS = Duration.ofMillis(20).toNanos();
  private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(1).toNanos();
  private static final Duration RESET_TIME = Duration.ofSeconds(2);

  /**
   * What a thread's consumers share.
   *
   * @param restNanos how long one that has caught up lets messages gather
   */
  record Shared(
      ClusterSockets sockets,
      FetchFormat format,
      FetchedRecords records,
      RunTopics topics,
      long requestNanos,
      long backoffNanos,
      long restNanos) {}

  private final Shared shared;
  private final ClusterSockets sockets;
  private final int client;
  private final String clientId;
  private final ConsumerGroup group;
  private final Consumer.Handler handler;
  // One that had records goes to the back, so that fetch.max.bytes starves none.
  private final Map<TopicPartition, LogPosition> positions = new LinkedHashMap<>();
  private final List<Fetcher> fetchers = new ArrayList<>();

  WireConsumer(
      Shared shared, int client, String clientId, ConsumerGroup group, Consumer.Handler handler) {
    this.shared = shared;
    this.sockets = shared.sockets();
    this.client = client;
    this.clientId = clientId;
    this.group = group;
    this.handler = handler;
  }

  void assign(int topic, TopicPartition partition) {
    long start = shared.topics().firstOffset(partition);
    positions.put(partition, new LogPosition(topic, partition, start));
    group.at(partition, start);
    sockets.wakeups.at(client, 0);
  }

  void connect(Deadline deadline) {
    positions.values().forEach(this::fetcherOf);
    fetchers.forEach(it -> it.connection.await(deadline));
  }

  /** Asks for what it can, and returns when to call again unless a socket is ready before. */
  long turn(long now) {
    long next = now + LONGEST_WAIT_NANOS;
    for (LogPosition position : positions.values()) {
      Fetcher fetcher = position.fetching ? null : fetcherOf(position);
      if (fetcher != null && !fetcher.awaitsAnswer) {
        long from = Math.max(position.notBeforeNanos, fetcher.restsUntil);
        if (from > now) {
          next = Math.min(next, from);
          continue;
        }
        if (fetcher.connection.ready(now)) {
          fetcher.asked.put(position.partition, position);
          position.fetching = true;
        }
      }
      if (!position.fetching) {
        next = Math.min(next, now + BUSY_WAIT_NANOS);
      }
    }
    for (Fetcher fetcher : fetchers) {
      fetcher.send(now);
    }
    return next;
  }

  @Override
  public void close() {
    fetchers.forEach(it -> it.connection.close());
  }

  private @Nullable Fetcher fetcherOf(LogPosition position) {
    Node leader = sockets.leaderOf(position.topic, position.partition.partition());
    if (leader == null) {
      return null;
    }
    for (Fetcher fetcher : fetchers) {
      if (ClusterSockets.same(fetcher.connection.node, leader)) {
        return fetcher;
      }
    }
    fetchers.add(new Fetcher(leader));
    return fetchers.get(fetchers.size() - 1);
  }

  private void take(LogPosition position, FetchResponseData.PartitionData data, long now) {
    Errors error = Errors.forCode(data.errorCode());

    if (error == Errors.OFFSET_OUT_OF_RANGE) {
      position.notBeforeNanos = now + shared.backoffNanos();
      shared
          .topics()
          .offsets(
              Set.of(position.partition), OffsetSpec.earliest(), Clock.SYSTEM.after(RESET_TIME))
          .map(it -> it.get(position.partition))
          .ifPresent(position::reset);
    } else if (error != Errors.NONE) {
      retryLater(position, error, now);
    } else if (FetchResponse.isDivergingEpoch(data)) {
      position.diverged(data.divergingEpoch().epoch(), data.divergingEpoch().endOffset());
    } else if (FetchResponse.recordsSize(data) > 0) {
      positions.put(
          position.partition, Objects.requireNonNull(positions.remove(position.partition)));
      try {
        if (shared.records().read(((MemoryRecords) data.records()).buffer(), position, handler)) {
          group.sawMarker(position.partition);
        }
      } catch (CorruptRecordException e) {
        throw failure(position, e);
      }
    }
    group.at(position.partition, position.offset);
  }

  private void retryLater(LogPosition position, Errors error, long now) {
    if (error == Errors.CORRUPT_MESSAGE
        || !(error.exception() instanceof RetriableException
            || error == Errors.UNKNOWN_SERVER_ERROR)) {
      throw failure(position, error.exception());
    }
    position.notBeforeNanos = now + shared.backoffNanos();
    sockets.metadata.requestUpdate();
  }

  private static CannotRunException failure(LogPosition position, Exception cause) {
    return ClientErrors.failure(
        "a consumer failed at offset " + position.offset + " of " + position.partition, cause);
  }

  private final class Fetcher implements BrokerConnection.User {
    final BrokerConnection connection;
    final Map<TopicPartition, LogPosition> asked = new LinkedHashMap<>();
    boolean awaitsAnswer;
    long restsUntil;
    private int correlationId;
    private long deadlineNanos;

    Fetcher(Node node) {
      connection = new BrokerConnection(node, client, sockets, this);
    }

    void send(long now) {
      if (awaitsAnswer && now >= deadlineNanos) {
        connection.drop(
            Errors.REQUEST_TIMED_OUT, new IOException("no answer within request.timeout.ms"), now);
      } else if (!awaitsAnswer && !asked.isEmpty()) {
        awaitsAnswer = true;
        deadlineNanos = now + shared.requestNanos();
        correlationId = (correlationId + 1) & BrokerConnection.CORRELATION_MASK;
        connection.send(
            shared
                .format()
                .write(correlationId, clientId, asked.values(), sockets.metadata::epochOf),
            now);
      }
    }

    @Override
    public void answered(ByteBuffer response, long now) throws IOException {
      if (!awaitsAnswer) {
        throw new IOException("a response came to no request");
      }
      FetchResponseData data = FetchFormat.read(response, correlationId);
      if (data.throttleTimeMs() > 0) {
        connection.throttled(data.throttleTimeMs(), now);
      }
      if (data.errorCode() != Errors.NONE.code()) {
        asked.values().forEach(it -> retryLater(it, Errors.forCode(data.errorCode()), now));
      }
      boolean caughtUp = true;
      for (FetchResponseData.FetchableTopicResponse topic : data.responses()) {
        for (FetchResponseData.PartitionData partition : topic.partitions()) {
          LogPosition position =
              asked.get(new TopicPartition(topic.topic(), partition.partitionIndex()));
          if (position == null) {
            throw new IOException("the response does not match the request");
          }
          take(position, partition, now);
          caughtUp &= position.offset >= partition.highWatermark();
        }
      }
      restsUntil = caughtUp ? now + shared.restNanos() : 0;
      end();
    }

    @Override
    public void dropped(SendFailure failure, long now) {
      end();
    }

    private void end() {
      asked.values().forEach(it -> it.fetching = false);
      asked.clear();
      awaitsAnswer = false;
    }
  }
}
