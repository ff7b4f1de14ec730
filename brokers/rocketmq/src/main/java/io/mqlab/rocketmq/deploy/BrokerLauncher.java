package io.mqlab.rocketmq.deploy;

import static org.apache.commons.lang3.exception.ExceptionUtils.getRootCauseMessage;
import static org.apache.commons.lang3.reflect.FieldUtils.readField;
import static org.apache.commons.lang3.reflect.FieldUtils.readStaticField;
import static org.apache.commons.lang3.reflect.FieldUtils.writeField;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeMethod;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeStaticMethod;

import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/**
 * The main class of a broker's process. It does as RocketMQ's own does, but first ties down three
 * listeners that have no settings: those for replication and DLedger would bind every interface,
 * and the "fast" one would take the port two below the main one.
 *
 * <p>It runs on the server's class path, so it uses nothing of mqlab's and has no inner classes.
 */
public final class BrokerLauncher {
  private static final int SHORTEST_STOCK_PERIOD_MS = 10_000;

  private BrokerLauncher() {}

  /** Takes the configuration file, the address to bind, and the fast listener's port. */
  public static void main(String[] arguments) {
    try {
      start(arguments[0], arguments[1], Integer.parseInt(arguments[2]));
    } catch (ReflectiveOperationException
        | UnknownHostException
        | InterruptedException
        | RuntimeException
        | LinkageError e) {
      // The broker's threads would keep a process alive that serves nothing.
      System.err.println(
          "ERROR mqlab cannot start this release's broker: " + getRootCauseMessage(e));
      System.exit(1);
    }
  }

  private static void start(String config, String address, int fastPort)
      throws ReflectiveOperationException, UnknownHostException, InterruptedException {
    // The replication listener is made and bound in one step, to what the JDK calls "any address".
    writeField(
        readStaticField(InetAddress.class, "impl", true),
        "anyLocalAddress",
        InetAddress.getByName(address),
        true);

    Class<?> startup = Class.forName("org.apache.rocketmq.broker.BrokerStartup");
    Object broker =
        startup
            .getMethod("createBrokerController", String[].class)
            .invoke(null, (Object) new String[] {"-c", config});

    Object fast =
        readField(invokeMethod(broker, "getFastRemotingServer"), "nettyServerConfig", true);
    writeField(fast, "listenPort", fastPort, true);

    Object part = invokeMethod(invokeMethod(broker, "getMessageStore"), "getCommitLog");
    if (part.getClass().getSimpleName().equals("DLedgerCommitLog")) {
      for (String field :
          List.of("dLedgerServer", "dLedgerRpcService", "remotingServer", "nettyServerConfig")) {
        part = readField(part, field, true);
      }
      writeField(part, "bindAddress", address, true);
    }
    invokeStaticMethod(startup, "start", broker);
    keepRegistering(broker);
  }

  /**
   * RocketMQ rounds a registerNameServerPeriod up to 10 s, and this does not. A slave learns where
   * the master is by registering, so with short time-outs it would be the slowest step by far.
   */
  private static void keepRegistering(Object broker)
      throws ReflectiveOperationException, InterruptedException {
    int period =
        (Integer)
            invokeMethod(invokeMethod(broker, "getBrokerConfig"), "getRegisterNameServerPeriod");
    while (period < SHORTEST_STOCK_PERIOD_MS) {
      Thread.sleep(Math.max(1, period));
      try {
        if (!(Boolean) invokeMethod(broker, "isIsolated")) {
          invokeMethod(broker, "registerBrokerAll", true, false, true);
        }
      } catch (InvocationTargetException e) {
        // As in the broker's own schedule, the next turn tries again.
      }
    }
  }
}
