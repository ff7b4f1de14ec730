package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.DefaultHostResolver;
import org.apache.kafka.clients.ManualMetadataUpdater;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.NetworkClientUtils;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.LogContext;
import org.jspecify.annotations.Nullable;

/**
 * Reads ranges of partitions with plain Fetch requests, within a budget of bytes and time. It is no
 * consumer: it has no group, and shows the batches, which a consumer hides.
 */
final class BatchFetcher implements AutoCloseable {
  /** The last version that takes topics by name. */
  private static final short VERSION = 12;

  static final String EMPTY =
      "A leader gave no messages where its log has some, as when tiered storage is slow.";

  private static final int REQUEST_MS = 3000;

  private final Metrics metrics = new Metrics();
  private final NetworkClient client;
  private final Set<Integer> unreachable = new HashSet<>();
  private final Deadline deadline;
  private long bytesLeft;

  BatchFetcher(Map<String, Object> settings, long budgetBytes, Duration budget) {
    AdminClientConfig config = new AdminClientConfig(settings);
    client =
        ClientUtils.createNetworkClient(
            config,
            config.getList("bootstrap.servers"),
            String.valueOf(settings.get("client.id")),
            metrics,
            "doctor",
            new LogContext(),
            new ApiVersions(),
            Time.SYSTEM,
            1,
            REQUEST_MS,
            null,
            new ManualMetadataUpdater(),
            new DefaultHostResolver(),
            null,
            null);
    bytesLeft = budgetBytes;
    deadline = Clock.SYSTEM.after(budget);
  }

  /**
   * At least the batch that holds the offset, and then up to so many bytes. Ask only for an offset
   * that the log has.
   */
  Observed<FetchResponseData.PartitionData> fetch(
      @Nullable Node leader,
      TopicPartition partition,
      long offset,
      int bytes,
      IsolationLevel isolation) {
    if (bytesLeft <= 0 || deadline.passed()) {
      return Observed.missing("The limit on sampling messages was reached.");
    }
    if (leader == null || unreachable.contains(leader.id())) {
      return Observed.missing("A partition's leader could not be reached for its messages.");
    }
    FetchRequest.PartitionData wanted =
        new FetchRequest.PartitionData(Uuid.ZERO_UUID, offset, -1, bytes, Optional.empty());
    FetchRequest.Builder request =
        FetchRequest.Builder.forConsumer(VERSION, 0, 0, Map.of(partition, wanted))
            .isolationLevel(isolation)
            .setMaxBytes(bytes);
    try {
      if (!NetworkClientUtils.awaitReady(client, leader, Time.SYSTEM, REQUEST_MS)) {
        throw new IOException("no connection");
      }
      FetchResponse response =
          (FetchResponse)
              NetworkClientUtils.sendAndReceive(
                      client,
                      client.newClientRequest(
                          leader.idString(), request, Time.SYSTEM.milliseconds(), true),
                      Time.SYSTEM)
                  .responseBody();
      response.error().maybeThrow();
      if (response.data().responses().isEmpty()) {
        return Observed.missing("A quota held back the sample of messages.");
      }
      FetchResponseData.PartitionData data = response.data().responses().get(0).partitions().get(0);
      Errors.forCode(data.errorCode()).maybeThrow();
      bytesLeft -= FetchResponse.recordsSize(data);
      return FetchResponse.recordsSize(data) > 0 ? Observed.of(data) : Observed.missing(EMPTY);
    } catch (IOException e) {
      unreachable.add(leader.id());
      return fetch(leader, partition, offset, bytes, isolation);
    } catch (KafkaException e) {
      return Observed.missing(AdminQuery.reason(e, "messages", "Read on the topic"));
    }
  }

  @Override
  public void close() {
    client.close();
    metrics.close();
  }
}
