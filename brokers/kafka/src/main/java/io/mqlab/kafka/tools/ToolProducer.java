package io.mqlab.kafka.tools;

import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.broker.Transactions;
import io.mqlab.kafka.admin.AdminLeaders;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.OfficialProducer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;

/** The official producer, set up by the user's properties alone. */
public final class ToolProducer implements Transactions, AutoCloseable {
  private static final Duration CLOSE_TIME = Duration.ofSeconds(2);

  private final KafkaProducer<byte[], byte[]> client;
  private final Producer sends;

  ToolProducer(Map<String, Object> settings, String topic) {
    this.client = ClientErrors.construct(() -> new KafkaProducer<>(settings));
    this.sends = new OfficialProducer(client, settings, List.of(topic), AdminLeaders::nodeName);
  }

  /** Its only topic has the number 0. */
  public Producer sends() {
    return sends;
  }

  public void prepareTransactions() {
    try {
      client.initTransactions();
    } catch (KafkaException e) {
      throw ClientErrors.failure("cannot use transactions", e);
    }
  }

  @Override
  public Optional<SendError> begin() {
    return attempt(client::beginTransaction);
  }

  @Override
  public Optional<SendError> commit() {
    return attempt(client::commitTransaction);
  }

  /** Waits for the end of every send, which {@code delivery.timeout.ms} bounds. */
  public void flush() {
    client.flush();
  }

  public Map<String, Object> metrics() {
    return ToolClients.byName(client.metrics());
  }

  /** Leaves time to abort an open transaction, which would hold up the topic's readers. */
  @Override
  public void close() {
    client.close(CLOSE_TIME);
  }

  private static Optional<SendError> attempt(Runnable call) {
    try {
      call.run();
      return Optional.empty();
    } catch (KafkaException | IllegalStateException e) {
      return Optional.of(ClientErrors.classify(e, true, true));
    }
  }
}
