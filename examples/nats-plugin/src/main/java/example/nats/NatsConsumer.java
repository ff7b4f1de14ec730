package example.nats;

import io.mqlab.api.Attempts;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.nats.client.Connection;
import io.nats.client.ConsumeOptions;
import io.nats.client.IterableConsumer;
import io.nats.client.Message;
import io.nats.client.impl.Headers;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A member of a durable pull consumer. It acknowledges a message after the handler has had it. */
final class NatsConsumer implements Consumer {
  // A pull that went to a dead leader is replaced when it expires.
  private static final ConsumeOptions PULLS = ConsumeOptions.builder().expiresIn(1000).build();

  private final Connection connection;
  private final String stream;
  private final String durable;
  private @Nullable IterableConsumer messages;

  NatsConsumer(Connection connection, String stream, String durable) {
    this.connection = connection;
    this.stream = stream;
    this.durable = durable;
  }

  @Override
  public void poll(Duration wait, Handler handler) {
    Deadline deadline = Clock.SYSTEM.after(wait);
    Message message = Attempts.once(() -> next(wait)).orElse(null);
    if (message == null) {
      deadline.sleep();
      return;
    }
    long sequence = message.metaData().streamSequence();
    handOver(sequence, message.getData(), message.getHeaders(), handler);
    // If this fails or is lost, the message comes again.
    Attempts.once(Executors.callable(message::ack));
  }

  private @Nullable Message next(Duration wait) throws Exception {
    if (messages == null) {
      messages = connection.getConsumerContext(stream, durable).iterate(PULLS);
    }
    return messages.nextMessage(wait);
  }

  static void handOver(
      long sequence, byte @Nullable [] body, @Nullable Headers headers, Handler handler) {
    String envelope = headers == null ? null : headers.getFirst(NatsProducer.ENVELOPE);
    byte[] header = envelope == null ? null : HexFormat.of().parseHex(envelope);
    handler.delivered(0, 0, sequence - 1, body == null ? new byte[0] : body, header);
  }

  /** Closing flushes nothing, and only drops the connection. */
  @Override
  public void kill() {
    close();
  }

  @Override
  public void close() {
    NatsCluster.close(connection);
  }
}
