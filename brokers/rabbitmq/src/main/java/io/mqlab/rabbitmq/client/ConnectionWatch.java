package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.Channel;
import io.mqlab.api.broker.Disconnections;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Notes how one connection of producers or consumers, or a channel on it, was lost. */
final class ConnectionWatch {
  private static final String CONSUMER_TIMEOUT = "delivery acknowledgement";

  /** Whether the consumers were so far behind that mqlab had to stop reading the socket. */
  volatile boolean unread;

  private final Disconnections disconnections;
  private final String client;
  private final String node;
  // The first account is the cause, and later errors only follow from it.
  private final AtomicBoolean ended = new AtomicBoolean();

  ConnectionWatch(Disconnections disconnections, String client, String node) {
    this.disconnections = disconnections;
    this.client = client;
    this.node = node;
  }

  /** mqlab ends the connection on purpose. */
  void expectEnd() {
    ended.set(true);
  }

  void broke(Throwable error) {
    if (ClientErrors.reply(error).isPresent()) {
      lost("the broker closed it with " + ClientErrors.describe(error), null);
    } else if (unread) {
      lost(
          ("the deliveries filled mqlab's memory for them, so it stopped reading, and the broker"
                  + " drops a client that does (%s)")
              .formatted(ClientErrors.describe(error)),
          "Set a consumer.prefetch, with manual acknowledgements.");
    } else {
      lost(
          "the broker gave no reason (" + ClientErrors.describe(error) + ")",
          "Look for one in the log of " + node + ".");
    }
  }

  void lost(String reason, @Nullable String remedy) {
    if (!ended.getAndSet(true)) {
      note("connection", reason, remedy);
    }
  }

  void watch(Channel channel) {
    channel.addShutdownListener(cause -> ClientErrors.reply(cause).ifPresent(this::closed));
  }

  private void closed(ClientErrors.Reply reply) {
    if (reply.channelOnly()) {
      String reason = "the broker closed it with " + reply.text().replaceFirst("\\.$", "");
      String remedy = "Lower consumer.prefetch, or raise the broker's consumer_timeout.";
      note("channel", reason, reply.text().contains(CONSUMER_TIMEOUT) ? remedy : null);
    }
  }

  void cancelled(String queue) {
    note(
        "subscription",
        "the broker cancelled it, as it does when a queue (here "
            + queue
            + ") is deleted or becomes unavailable",
        null);
  }

  private void note(String what, String reason, @Nullable String remedy) {
    disconnections.add("A " + client + " lost its " + what + " to " + node, reason, remedy);
  }
}
