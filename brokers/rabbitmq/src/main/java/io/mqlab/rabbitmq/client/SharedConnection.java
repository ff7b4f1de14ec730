package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.scenario.Scope;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The connection that some clients share. When it breaks, the next node gets a new one. */
public final class SharedConnection {
  private final Connector connector;
  private final List<ClusterAccess.Endpoint> nodes;
  private final Scope side;
  private final int number;
  private final AtomicInteger users = new AtomicInteger();
  private int turn;
  private volatile @Nullable AmqpConnection connection;

  private SharedConnection(
      Connector connector, List<ClusterAccess.Endpoint> nodes, int number, Scope side) {
    this.connector = connector;
    this.nodes = nodes;
    this.turn = number;
    this.number = number;
    this.side = side;
  }

  /** The connections of all producers, or of all consumers, spread over the nodes. */
  public static final class Pool {
    private final Map<Integer, SharedConnection> byNumber = new ConcurrentHashMap<>();
    private final Connector connector;
    private final List<ClusterAccess.Endpoint> nodes;
    private final Scope side;
    private final int connections;

    public Pool(Connector connector, ClientSettings settings, Scope side, int clients) {
      boolean sends = side == Scope.PRODUCER;
      ClientKey count = sends ? ClientKey.PRODUCER_CONNECTIONS : ClientKey.CONSUMER_CONNECTIONS;
      ClientKey channels = sends ? ClientKey.PRODUCER_CHANNELS : ClientKey.CONSUMER_CHANNELS;
      int each = settings.has(channels) ? settings.number(channels) : 1;
      this.connector = connector;
      this.nodes =
          connector.access.chosenBy(
              sends ? ClientKey.PRODUCER_NODES : ClientKey.CONSUMER_NODES, settings);
      this.side = side;
      this.connections =
          settings.has(count) ? settings.number(count) : Math.max(1, (clients + each - 1) / each);
    }

    public long connectionsOf(int clients) {
      return Math.min(connections, clients);
    }

    /** The client must {@link SharedConnection#leave} it in the end. */
    public SharedConnection join(int client) {
      SharedConnection connection =
          byNumber.computeIfAbsent(
              client % connections, number -> new SharedConnection(connector, nodes, number, side));
      connection.users.incrementAndGet();
      return connection;
    }
  }

  /** The open connection, after one attempt to make it if there is none. */
  synchronized AmqpConnection connect() throws IOException {
    AmqpConnection present = connection;
    if (present == null || !present.isOpen()) {
      if (present != null) {
        present.socket.drop();
      }
      present = connector.open(nodes.get(Math.floorMod(turn++, nodes.size())), side, number);
      connection = present;
    }
    return present;
  }

  /** Ends the connection as a crash would, for all who share it. */
  void drop() {
    AmqpConnection present = connection;
    if (present != null) {
      present.drop();
    }
  }

  /** The last to leave closes the connection, and the others their channels. */
  void leave(@Nullable Channel channel, Duration wait) {
    AmqpConnection present = connection;
    if (users.decrementAndGet() == 0 && present != null) {
      present.close(wait);
    } else if (channel != null) {
      try {
        channel.abort();
      } catch (IOException | ShutdownSignalException e) {
        drop();
      }
    }
  }
}
