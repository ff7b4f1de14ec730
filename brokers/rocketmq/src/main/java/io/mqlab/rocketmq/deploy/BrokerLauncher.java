package io.mqlab.rocketmq.deploy;

import static org.apache.commons.lang3.exception.ExceptionUtils.getRootCauseMessage;
import static org.apache.commons.lang3.reflect.FieldUtils.getField;
import static org.apache.commons.lang3.reflect.FieldUtils.readField;
import static org.apache.commons.lang3.reflect.FieldUtils.readStaticField;
import static org.apache.commons.lang3.reflect.FieldUtils.writeField;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeMethod;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeStaticMethod;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The main class of a broker's process. It does as RocketMQ's own does, but first ties down three
 * listeners that have no settings: those for replication and DLedger would bind every interface,
 * and the "fast" one would take the port two below the main one. A broker also gives out the very
 * ports that it binds, so behind mqlab's relay the configuration names the relay's, and this has
 * the listeners bind others.
 *
 * <p>It runs on the server's class path, so it uses only the classes that {@link ServerCommands}
 * copies there, and has no inner classes.
 */
public final class BrokerLauncher {
  private static final String STARTUP = "org.apache.rocketmq.broker.BrokerStartup";
  private static final int SHORTEST_STOCK_PERIOD_MS = 10_000;

  // GET_ALL_TOPIC_CONFIG, GET_TIMER_CHECK_POINT and GET_TIMER_METRICS.
  private static final Set<Integer> FOR_FAST_LISTENER = Set.of(21, 60, 61);

  private BrokerLauncher() {}

  /**
   * Takes the configuration file; the address to bind; the ports to bind for clients, for the fast
   * listener and for replication; and the address of each broker whose fast listener is not two
   * ports below it.
   */
  public static void main(String[] arguments) {
    try {
      Object broker = create(arguments[0], arguments[1]);
      bindForClients(broker, Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
      bindForReplication(broker, arguments[1], Integer.parseInt(arguments[4]));
      avoidFastListeners(broker, List.of(arguments).subList(5, arguments.length));
      invokeStaticMethod(Class.forName(STARTUP), "start", broker);
      keepRegistering(broker);
    } catch (ReflectiveOperationException
        | UnknownHostException
        | InterruptedException
        | RuntimeException
        | LinkageError e) {
      fail("start this release's broker", e);
    }
  }

  /** Ends the process, which the server's threads would keep alive while it serves nothing. */
  static void fail(String what, Throwable cause) {
    log("ERROR mqlab cannot " + what + ": " + getRootCauseMessage(cause));
    System.exit(1);
  }

  /** Adds a line to the node's log. */
  static void log(String line) {
    System.err.println(line);
  }

  /** The configuration of the listener of a commit log, or a controller, that runs on DLedger. */
  static Object dledgerListener(Object owner) throws IllegalAccessException {
    Object part = owner;
    for (String field :
        List.of("dLedgerServer", "dLedgerRpcService", "remotingServer", "nettyServerConfig")) {
      part = readField(part, field, true);
    }
    return part;
  }

  private static Object create(String config, String address)
      throws ReflectiveOperationException, UnknownHostException {
    // The replication listener is made and bound in one step, to what the JDK calls "any address".
    writeField(
        readStaticField(InetAddress.class, "impl", true),
        "anyLocalAddress",
        InetAddress.getByName(address),
        true);

    return Class.forName(STARTUP)
        .getMethod("createBrokerController", String[].class)
        .invoke(null, (Object) new String[] {"-c", config});
  }

  private static void bindForClients(Object broker, int port, int fastPort)
      throws ReflectiveOperationException {
    Object fast =
        readField(invokeMethod(broker, "getFastRemotingServer"), "nettyServerConfig", true);
    writeField(fast, "listenPort", fastPort, true);
    // The broker goes on reading its own address from the original.
    Object main = invokeMethod(broker, "getRemotingServer");
    Object copy = invokeMethod(readField(main, "nettyServerConfig", true), "clone");
    writeField(copy, "listenPort", port, true);
    writeField(main, "nettyServerConfig", copy, true);
  }

  private static void bindForReplication(Object broker, String address, int port)
      throws ReflectiveOperationException {
    Object store = invokeMethod(broker, "getMessageStore");
    Object log = invokeMethod(store, "getCommitLog");
    if (log.getClass().getSimpleName().equals("DLedgerCommitLog")) {
      writeField(dledgerListener(log), "bindAddress", address, true);
      writeField(dledgerListener(log), "listenPort", port, true);
      return;
    }
    Object config = invokeMethod(broker, "getMessageStoreConfig");
    Object advertised = invokeMethod(config, "getHaListenPort");
    if (advertised.equals(port)) {
      return;
    }
    // The store binds as it starts, and the broker gives the port out straight afterwards.
    intercept(
        broker,
        "messageStore",
        (proxy, method, arguments) -> {
          if (method.getName().equals("start")) {
            writeField(broker, "messageStore", store, true);
            writeField(config, "haListenPort", port, true);
            call(store, method, arguments);
            writeField(config, "haListenPort", advertised, true);
            if ((Boolean)
                invokeMethod(invokeMethod(broker, "getBrokerConfig"), "isEnableControllerMode")) {
              Thread watch = new Thread(new ConnectTimeout(store), "mqlab-connect-timeout");
              watch.setDaemon(true);
              watch.start();
            }
            return null;
          }
          return call(store, method, arguments);
        });
  }

  /**
   * A slave asks for its master's topics two ports below the master's address, where a stranger may
   * be listening. The main listener answers the same requests.
   */
  private static void avoidFastListeners(Object broker, List<String> brokers)
      throws ReflectiveOperationException {
    if (brokers.isEmpty()) {
      return;
    }
    Map<Object, String> meant = new HashMap<>();
    for (String address : brokers) {
      int port = address.lastIndexOf(':') + 1;
      meant.put(
          address.substring(0, port) + (Integer.parseInt(address.substring(port)) - 2), address);
    }
    Object api = invokeMethod(broker, "getBrokerOuterAPI");
    Object client = readField(api, "remotingClient", true);
    intercept(
        api,
        "remotingClient",
        (proxy, method, arguments) -> {
          if (method.getName().equals("invokeSync")
              && meant.containsKey(arguments[0])
              && FOR_FAST_LISTENER.contains((Integer) invokeMethod(arguments[1], "getCode"))) {
            arguments[0] = meant.get(arguments[0]);
          }
          return call(client, method, arguments);
        });
  }

  /** Has the handler take the calls to a field, whose type is an interface. */
  private static void intercept(Object owner, String name, InvocationHandler handler)
      throws IllegalAccessException {
    Class<?> type = getField(owner.getClass(), name, true).getType();
    Object proxy = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    writeField(owner, name, proxy, true);
  }

  private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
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
