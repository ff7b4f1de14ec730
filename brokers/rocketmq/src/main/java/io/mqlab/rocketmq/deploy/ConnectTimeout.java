package io.mqlab.rocketmq.deploy;

import static org.apache.commons.lang3.reflect.FieldUtils.readField;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeMethod;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives a slave in controller mode back the time-out that mqlab's relay takes from it.
 *
 * <p>Just after a failover, a slave may be told the old master's address. Across a real cut, its
 * attempt to connect fails after 5 s, and it turns to the new master. The relay accepts the
 * connection, and the handshake that follows has no time-out, so the slave would wait for the heal.
 *
 * <p>It runs on the server's class path, as {@link BrokerLauncher} does.
 */
record ConnectTimeout(Object store) implements Runnable {
  private static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int POLL_MS = 200;

  @Override
  public void run() {
    try {
      SocketChannel waiting = null;
      long since = 0;
      while (true) {
        Thread.sleep(POLL_MS);
        Object slave = invokeMethod(invokeMethod(store, "getHaService"), "getHAClient");
        SocketChannel now = slave == null ? null : inHandshake(slave);
        if (now == null || !now.equals(waiting)) {
          waiting = now;
          since = System.nanoTime();
        } else if (slave != null && System.nanoTime() - since > WAIT_NANOS) {
          closeIfOutdated(now, invokeMethod(slave, "getHaMasterAddress"));
        }
      }
    } catch (ReflectiveOperationException
        | IOException
        | InterruptedException
        | RuntimeException e) {
      BrokerLauncher.fail("run this release's broker behind its relay", e);
    }
  }

  private static @Nullable SocketChannel inHandshake(Object slave)
      throws ReflectiveOperationException {
    return invokeMethod(slave, "getCurrentState").toString().equals("HANDSHAKE")
        ? (SocketChannel) readField(slave, "socketChannel", true)
        : null;
  }

  private static void closeIfOutdated(SocketChannel channel, @Nullable Object master)
      throws IOException {
    try {
      if (channel.getRemoteAddress() instanceof InetSocketAddress peer
          && !String.valueOf(master).endsWith(":" + peer.getPort())) {
        channel.close();
        BrokerLauncher.log("mqlab timed out the connection to the former master at " + peer);
      }
    } catch (ClosedChannelException already) {
      // The slave will notice.
    }
  }
}
