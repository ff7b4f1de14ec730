package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.rabbitmq.client.AmqpConnection;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** mqlab's own questions and declarations, on connections apart from the load's. */
public final class ControlChannels {
  /** Something to do on a channel. */
  @FunctionalInterface
  public interface Call<T> {
    T on(Channel channel) throws IOException;
  }

  private record Open(AmqpConnection connection, Channel channel) {}

  private final Connector connector;
  private final Duration answerTime;
  private final Map<ClusterAccess.Endpoint, Open> open = new HashMap<>();
  private int turn;

  public ControlChannels(Connector connector, Duration answerTime) {
    this.connector = connector;
    this.answerTime = answerTime;
  }

  public List<ClusterAccess.Endpoint> nodes() {
    return connector.access.nodes();
  }

  synchronized <T> T at(ClusterAccess.Endpoint node, Call<T> call) throws IOException {
    Open before = open.get(node);
    AmqpConnection connection =
        before != null && before.connection().isOpen()
            ? before.connection()
            : connector.open(node, "control", answerTime);
    try {
      Channel channel =
          before != null && before.connection() == connection && before.channel().isOpen()
              ? before.channel()
              : connection.channel();
      open.put(node, new Open(connection, channel));
      return call.on(channel);
    } catch (IOException | ShutdownSignalException e) {
      connection.dropUnlessSpared(e);
      throw e instanceof IOException io ? io : new IOException(e);
    }
  }

  /** Asks one node. After any failure the next is asked, since this one may be cut off. */
  synchronized <T> T once(Call<T> call) throws IOException {
    try {
      return at(nodes().get(turn), call);
    } catch (IOException e) {
      turn = (turn + 1) % nodes().size();
      throw e;
    }
  }

  /** Asks each node in turn until one answers, even if with a refusal. */
  public <T> T anywhere(Call<T> call) throws IOException {
    for (int tried = 1; ; tried++) {
      try {
        return once(call);
      } catch (IOException e) {
        if (tried == nodes().size() || ClientErrors.sparesConnection(e)) {
          throw e;
        }
      }
    }
  }
}
