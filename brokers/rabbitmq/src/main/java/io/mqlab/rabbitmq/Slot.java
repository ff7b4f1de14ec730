package io.mqlab.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import io.mqlab.api.scenario.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The connection that some clients share. When it breaks, the next node gets a new one. */
final class Slot {
  private final Dialer dialer;
  private final List<Access.Endpoint> nodes;
  private final Scope side;
  private final int number;
  private final AtomicInteger users = new AtomicInteger();
  private int turn;
  private volatile @Nullable Link link;

  private Slot(Dialer dialer, List<Access.Endpoint> nodes, int number, Scope side) {
    this.dialer = dialer;
    this.nodes = nodes;
    this.turn = number;
    this.number = number;
    this.side = side;
  }

  /** The connections of all producers, or of all consumers, spread over the nodes. */
  static final class Pool {
    private final Map<Integer, Slot> slots = new ConcurrentHashMap<>();
    private final Dialer dialer;
    private final List<Access.Endpoint> nodes;
    private final Scope side;
    private final int connections;

    Pool(Dialer dialer, Options options, Scope side, int clients) {
      boolean sends = side == Scope.PRODUCER;
      Key count = sends ? Key.PRODUCER_CONNECTIONS : Key.CONSUMER_CONNECTIONS;
      Key channels = sends ? Key.PRODUCER_CHANNELS : Key.CONSUMER_CHANNELS;
      int each = options.has(channels) ? options.number(channels) : 1;
      this.dialer = dialer;
      this.nodes = dialer.access.chosenBy(sends ? Key.PRODUCER_NODES : Key.CONSUMER_NODES, options);
      this.side = side;
      this.connections =
          options.has(count) ? options.number(count) : Math.max(1, (clients + each - 1) / each);
    }

    /** The client must {@link Slot#leave} it in the end. */
    Slot join(int client) {
      Slot slot =
          slots.computeIfAbsent(
              client % connections, number -> new Slot(dialer, nodes, number, side));
      slot.users.incrementAndGet();
      return slot;
    }
  }

  /** The open connection, after one attempt to make it if there is none. */
  synchronized Link link() throws IOException {
    Link present = link;
    if (present == null || !present.isOpen()) {
      if (present != null) {
        present.wire.drop();
      }
      present = dialer.open(nodes.get(Math.floorMod(turn++, nodes.size())), side, number);
      link = present;
    }
    return present;
  }

  /** Ends the connection as a crash would, for all who share it. */
  void drop() {
    Link present = link;
    if (present != null) {
      present.drop();
    }
  }

  /** The last to leave closes the connection, and the others their channels. */
  void leave(@Nullable Channel channel, Duration wait) {
    Link present = link;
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
