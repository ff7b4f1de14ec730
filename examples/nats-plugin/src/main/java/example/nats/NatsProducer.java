package example.nats;

import io.mqlab.api.Causes;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.broker.SendError.Kind;
import io.nats.client.Connection;
import io.nats.client.api.PublishAck;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Publishes each message once, with a bounded number awaiting the stream's acknowledgement. */
final class NatsProducer implements Producer {
  static final String ENVELOPE = "Mqlab-Envelope";

  private final Connection connection;
  private final String subject;
  private final Semaphore room;
  private final Duration timeout;

  NatsProducer(Connection connection, String subject, int window, Duration timeout) {
    this.connection = connection;
    this.subject = subject;
    this.room = new Semaphore(window);
    this.timeout = timeout;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback hears the outcome.
  public void send(
      int topic, byte @Nullable [] key, byte[] body, byte @Nullable [] header, Callback callback) {
    Headers headers =
        header == null ? null : new Headers().put(ENVELOPE, HexFormat.of().formatHex(header));
    room.acquireUninterruptibly();
    try {
      connection
          .jetStream()
          .publishAsync(subject, headers, body)
          .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
          .whenComplete((ack, error) -> end(ack, error, callback));
    } catch (IOException | RuntimeException e) {
      end(null, e, callback);
    }
  }

  private void end(@Nullable PublishAck ack, Throwable error, Callback callback) {
    room.release();
    if (ack != null) {
      callback.acknowledged(0, ack.getSeqno() - 1);
      return;
    }
    // Only the client's own check of the size proves that nothing was written.
    Kind kind = error instanceof IllegalArgumentException ? Kind.REFUSED : Kind.INDETERMINATE;
    String name = Causes.root(error).getClass().getSimpleName();
    callback.unacknowledged(0, new SendError(kind, name, Causes.rootMessage(error)));
  }

  @Override
  public void close() {
    NatsCluster.close(connection);
  }
}
