package io.mqlab.rabbitmq;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.broker.Heartbeat;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a heartbeat as the key with which an exchange of its own is bound to itself. A message
 * would be held up by an alarm, and a run that is blocked is alive.
 */
final class BindingHeartbeat implements Heartbeat.Store, AutoCloseable {
  private static final Duration WAIT = Duration.ofSeconds(3);

  // Not the session's, whose broken connections bear on the verdict.
  private final Dialer dialer;
  private final Control control;
  private @Nullable String last;

  BindingHeartbeat(Access access, Options options, String runName) {
    this.dialer = new Dialer(access, options, runName);
    this.control = new Control(dialer, WAIT);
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
      return Failures.reply(e).filter(reply -> reply.code() == AMQP.ACCESS_REFUSED).isEmpty();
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
    dialer.close();
  }
}
