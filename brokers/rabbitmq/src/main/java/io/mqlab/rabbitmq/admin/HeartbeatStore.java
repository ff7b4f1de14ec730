package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.AMQP;
import io.mqlab.ability.clean.Heartbeat;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a heartbeat as the key with which an exchange of its own is bound to itself. A message
 * would be held up by an alarm, and a run that is blocked is alive.
 */
public final class HeartbeatStore implements Heartbeat.Store, AutoCloseable {
  private static final Duration WAIT = Duration.ofSeconds(3);

  // Not the session's, whose broken connections bear on the verdict.
  private final Connector connector;
  private final ControlChannels control;
  private @Nullable String last;

  public HeartbeatStore(ClusterAccess access, ClientSettings settings, String runName) {
    this.connector = new Connector(access, settings, runName);
    this.control = new ControlChannels(connector, WAIT);
  }

  @Override
  public boolean write(String name, String text) {
    try {
      return control.once(
          channel -> {
            channel.exchangeDeclare(name, "direct", true);
            channel.exchangeBind(name, name, text);
            if (last != null) {
              channel.exchangeUnbind(name, name, last);
            }
            last = text;
            return true;
          });
    } catch (IOException e) {
      return !ClientErrors.is(e, AMQP.ACCESS_REFUSED);
    }
  }

  @Override
  public void erase(String name) {
    try {
      control.anywhere(channel -> channel.exchangeDelete(name));
    } catch (IOException outOfReach) {
      // The next clean removes it.
    }
  }

  @Override
  public void close() {
    connector.close();
  }
}
