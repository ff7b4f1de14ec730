package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Envelope;
import java.util.HexFormat;

/**
 * The messages that one consumer gets from the user's queue and that another program sent. They are
 * never acknowledged or rejected, so the broker takes them back when the connection closes.
 */
public final class ForeignMessages {
  public static final String FATE =
      "mqlab acknowledged none of its messages. The broker takes them back as redelivered, perhaps"
          + " in another order, and the queue's TTL and limits still apply to them.";
  private static final int MOST_WITHOUT_PREFETCH = 1000;
  private static final int ID_DIGITS = 16;

  private final String runName;
  private final long runId;

  private final int most;
  private final ClientObservations observations;
  private volatile boolean any;
  private int held;

  ForeignMessages(String runName, int prefetch, boolean sweeping, ClientObservations observations) {
    this.runName = runName;
    this.runId = HexFormat.fromHexDigitsToLong(runName.substring(runName.length() - ID_DIGITS));
    this.most = !sweeping ? 1 : prefetch == 0 ? MOST_WITHOUT_PREFETCH : prefetch;
    this.observations = observations;
  }

  boolean includes(AMQP.BasicProperties properties, byte[] body) {
    return Messages.marker(properties, runName) == null
        && !Envelope.belongsTo(runId, body, Messages.envelope(properties));
  }

  /** Looks at a message as it arrives. */
  void note(AMQP.BasicProperties properties, byte[] body) {
    if (includes(properties, body)) {
      any = true;
      observations.foreignMessages.increment();
    }
  }

  /**
   * Counts one more as held. The first ends the run. The sweep after it goes on until they fill the
   * prefetch, when nothing else can arrive.
   */
  void hold() {
    if (++held >= most) {
      throw intrusion();
    }
  }

  public static CannotRunException intrusion() {
    return new CannotRunException("another program is sending to the queue. " + FATE);
  }

  boolean any() {
    return any;
  }
}
