package example.nats;

import io.mqlab.api.Attempts;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Partition;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.api.MessageInfo;
import io.nats.client.api.StreamState;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The stream as a log. Without it, a message that is delivered and then erased goes unseen. */
record StreamLog(JetStreamManagement jetStream, String stream) implements Log {
  private static final int NO_SUCH_MESSAGE = 10037;

  /** Message by message from the leader, since a consumer may be placed on a replica that lags. */
  @Override
  public boolean readFromStart(Consumer.Handler handler, BooleanSupplier giveUp) {
    long sequence = 1;
    Optional<StreamState> state = Optional.empty();
    while (!giveUp.getAsBoolean()) {
      if (state.isEmpty()) {
        state = state();
      } else if (sequence > state.get().getLastSequence()) {
        return true;
      } else if (read(sequence, handler)) {
        sequence++;
      }
    }
    return false;
  }

  private boolean read(long sequence, Consumer.Handler handler) {
    try {
      MessageInfo message = jetStream.getMessage(stream, sequence);
      NatsConsumer.handOver(sequence, message.getData(), message.getHeaders(), handler);
      return true;
    } catch (IOException | JetStreamApiException e) {
      return e instanceof JetStreamApiException answer
          && answer.getApiErrorCode() == NO_SUCH_MESSAGE;
    }
  }

  /** The stream has no limits, so retention takes nothing. */
  @Override
  public Optional<Map<Partition, Long>> startOffsets(Deadline deadline) {
    return Optional.of(Map.of());
  }

  @Override
  public boolean compacted() {
    return false;
  }

  /** Without a leader a follower answers, from its own copy. */
  private Optional<StreamState> state() {
    return Attempts.once(() -> jetStream.getStreamInfo(stream))
        .filter(it -> it.getClusterInfo() == null || it.getClusterInfo().getLeader() != null)
        .map(it -> it.getStreamState());
  }
}
